#pragma once

#include <string_view>

#include "formats/model/outline.h"

namespace kiln {

// Lists the model's names, and the pictures of the nodes that may be drawn. Its clips keep the names that the
// file stores.
ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name);

}  // namespace kiln
