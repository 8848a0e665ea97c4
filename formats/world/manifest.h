// Reads World.json, whose keys docs/terrain.md describes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/problems.h"
#include "formats/world/settings.h"

namespace kiln::terrain {

// No elevation may be further from 0.
inline constexpr double kMaxElevationM = 100'000;
// The range of the distance between vertices.
inline constexpr double kMinQuadCm = 0.1;
inline constexpr double kMaxQuadCm = 1e6;

// Returns nothing if there are errors. With `file_given`, the source is a file that the caller will name,
// whatever the manifest's kind and path, and the defaults are a file's.
std::optional<World> ReadManifest(std::string_view bytes, const std::string& file, bool file_given,
                                  Problems& problems);

}  // namespace kiln::terrain
