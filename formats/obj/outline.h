#pragma once

#include <string_view>

#include "formats/model/outline.h"

namespace kiln {

// Lists only the pictures of faces that are drawn. `read` is asked for the material libraries.
ModelOutline OutlineObj(std::string_view bytes, std::string_view file_name, const ReadReference& read);

}  // namespace kiln
