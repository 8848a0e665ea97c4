#pragma once

#include "formats/model/reader.h"

namespace kiln {

// Reads an OBJ and its material libraries. Each object and group is a node. The result means nothing if
// `problems` has an error afterwards.
Model ReadObj(const ModelFile& file, PictureCache& pictures, Problems& problems);

}  // namespace kiln
