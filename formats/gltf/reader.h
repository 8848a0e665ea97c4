#pragma once

#include "formats/model/reader.h"

namespace kiln {

// Reads a .gltf or a .glb. The result means nothing if `problems` has an error afterwards.
Model ReadGltf(const ModelFile& file, PictureCache& pictures, Problems& problems);

}  // namespace kiln
