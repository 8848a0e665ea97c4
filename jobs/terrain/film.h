// The task that films a landscape. It reads only what the landscape's task hands over, so another recording
// of the same world erodes nothing.
#pragma once

#include "formats/world/manifest.h"
#include "jobs/kit/job.h"
#include "jobs/terrain/sim/field.h"
#include "kiln/v1/recording.pb.h"

namespace kiln::terrain {

// `cover` is the land's unlit colours.
absl::Status HandOverLand(const World& world, const Field& heights, const Image& cover, OutputTree& outputs);

// Returns as JobRunner's methods do.
absl::Status FilmLand(const v1::Recording& recording, const InputTree& inputs, Context& context,
                      OutputTree& outputs);

}  // namespace kiln::terrain
