// Finds the animations of a sheet that Aseprite exported.
#pragma once

#include "formats/atlas/frame.h"

namespace kiln::atlas {

// Returns an animation for each exported tag and each layer that was split. Their pictures are indices into
// `frames`, which must not be empty.
std::vector<Animation> ExportedAnimations(std::span<const PackedFrame> frames, const JsonNode& root,
                                          Problems& problems);

}  // namespace kiln::atlas
