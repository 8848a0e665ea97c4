// The animations of a sheet that Aseprite exported.
#pragma once

#include "jobs/sheets/atlas_frame.h"

namespace kiln::sheets {

// Gives one for each exported tag and each layer that was split. Their pictures are indices into `frames`,
// which must not be empty.
std::vector<Animation> ExportedAnimations(std::span<const AtlasFrame> frames, const JsonNode& root,
                                          Problems& problems);

}  // namespace kiln::sheets
