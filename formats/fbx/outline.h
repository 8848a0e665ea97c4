#pragma once

#include <string_view>

#include "formats/model/outline.h"

namespace kiln {

// Lists only the pictures of nodes that may be drawn. The clips' names are as stored.
ModelOutline OutlineFbx(std::string_view bytes, std::string_view file_name);

}  // namespace kiln
