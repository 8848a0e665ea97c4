#pragma once

#include "jobs/media/model_reader.h"

namespace kiln {

// Reads OBJ or FBX through Assimp, in metres and glTF's axes. The result means nothing if `problems` has an
// error afterwards.
Model ImportModel(const ModelFile& file, PictureCache& pictures, Problems& problems);

}  // namespace kiln
