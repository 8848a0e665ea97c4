#pragma once

#include "formats/model/reader.h"

namespace kiln {

// Reads FBX 7, binary or text, in metres and glTF's axes. The result means nothing if `problems` has an error
// afterwards.
Model ReadFbx(const ModelFile& file, PictureCache& pictures, Problems& problems);

}  // namespace kiln
