#pragma once

#include "jobs/media/model_reader.h"

struct aiMaterial;
struct aiScene;

namespace kiln {

// As Blender's exporters mean it. A picture that cannot be found or read is left out, with a warning.
Material ImportMaterial(const aiMaterial& source, const aiScene& scene, const ModelFile& file,
                        PictureCache& pictures, Problems& problems);

}  // namespace kiln
