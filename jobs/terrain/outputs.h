#pragma once

#include <string>

#include "base/progress.h"
#include "formats/trees.h"
#include "jobs/terrain/engines.h"
#include "jobs/terrain/manifest.h"
#include "jobs/terrain/sim/maps.h"

namespace kiln::terrain {

struct Landscape {
  // Within the world's range.
  Field heights;
  Maps maps;
  Image preview;
};

struct Delivery {
  Engine engine = Engine::kUnreal;
  // Of the heightmap that the engine should import: "png", "r16", "raw" or "exr". The PNG is always written.
  std::string extension;
};

absl::Status WriteLandscape(const World& world, const Landscape& landscape, const Delivery& delivery,
                            OutputTree& outputs, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
