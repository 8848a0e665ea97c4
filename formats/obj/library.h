// MTL files, which hold an OBJ's materials.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/model/source_material.h"

namespace kiln::obj {

// A library's materials, by name.
using Library = std::map<std::string, SourceMaterial>;

// `reference` is how the model names the library, and `path` is for problems. Pictures are looked for from
// the library's folder first, and then from that of the model.
Library ReadLibrary(std::string_view bytes, const std::string& path, std::string_view reference,
                    std::string_view model_name, Problems& problems);

}  // namespace kiln::obj
