// Finds and reads what goes into an atlas.
#pragma once

#include <map>
#include <string>

#include "formats/sprite/layer_index.h"
#include "jobs/kit/job.h"
#include "kiln/v1/atlas.pb.h"
#include "render/atlas/packed_atlas.h"

namespace kiln::atlas {

struct Contents {
  // Its frames are not packed yet.
  PackedAtlas atlas;
  // The layers.json of each sprite that has one, by the sprite's name.
  std::map<std::string, LayerIndex> wardrobes;
};

// Reports bad input, and frames that no page could hold. `job` must have its defaults.
absl::StatusOr<Contents> ReadContents(const v1::AtlasJob& job, const InputTree& inputs, Context& context);

}  // namespace kiln::atlas
