// bake.json. docs/libraries.md describes it.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"
#include "jobs/bake/settings.h"

namespace kiln::bake {

// The files that a path or a glob in the manifest means, in any order. If a path gives none, it is
// reported as missing.
using FindFiles = std::function<std::vector<std::string>(std::string_view reference)>;

// The manifest's sprites, with `flags` laid over their settings. If `problems` has an error afterwards, they
// are fit only for listing files.
std::vector<Order> ReadManifest(std::string_view bytes, const std::string& file,
                                const v1::BakeSettings& flags, const FindFiles& find_files,
                                Problems& problems);

}  // namespace kiln::bake
