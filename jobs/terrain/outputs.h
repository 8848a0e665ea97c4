#pragma once

#include <string>
#include <vector>

#include "base/progress.h"
#include "formats/trees.h"
#include "formats/world/manifest.h"
#include "jobs/terrain/engines.h"
#include "jobs/terrain/sim/maps.h"

namespace kiln::terrain {

struct Landscape {
  // The heights are in metres, within the world's range.
  Field heights;
  Maps maps;
  Image preview;
};

struct OutputFormats {
  Engine engine = Engine::kUnreal;
  // The heightmaps to write: "png", "r16", "raw" or "exr". The engine should import the first. The PNG is
  // always written.
  std::vector<std::string> extensions;
};

absl::Status WriteLandscape(const World& world, const Landscape& landscape, const OutputFormats& formats,
                            OutputTree& outputs, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
