#pragma once

#include <string_view>

#include "formats/model/outline.h"

namespace kiln {

// Lists the model's names, and the pictures of the faces that are drawn. `read` is asked for the material
// libraries.
ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name, const ReadReference& read);

}  // namespace kiln
