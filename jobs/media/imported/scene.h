#pragma once

#include <memory>

#include "jobs/media/model_reader.h"

struct aiScene;

namespace kiln {

// The file as Assimp reads it, in triangles with valid indices, or null with an error. Assimp sees only the
// job's inputs, and only its readers of OBJ and FBX are used.
std::shared_ptr<const aiScene> LoadScene(const ModelFile& file, Problems& problems);

}  // namespace kiln
