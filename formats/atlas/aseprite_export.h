// Finds the animations of a sheet that Aseprite exported.
#pragma once

#include "formats/atlas/frame.h"

namespace kiln::atlas {

// Returns an animation per exported tag and split layer. Their pictures index `frames`, which can't be empty.
std::vector<Animation> ExportedAnimations(std::span<const PackedFrame> frames, const JsonNode& root,
                                          Problems& problems);

}  // namespace kiln::atlas
