// Reads bake.json, which docs/libraries.md describes.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"
#include "jobs/bake/settings.h"

namespace kiln::bake {

// Returns the files that a path or a glob in the manifest matches, in any order. To find none is an error.
using FindFiles = std::function<std::vector<std::string>(std::string_view reference)>;

// Returns the manifest's sprites, with `flags` laid over them. After an error, they serve only to list files.
std::vector<SpriteRequest> ReadManifest(std::string_view bytes, const std::string& file,
                                        const v1::BakeSettings& flags, const FindFiles& find_files,
                                        Problems& problems);

}  // namespace kiln::bake
