#pragma once

#include <optional>
#include <string>

#include "jobs/media/picture_cache.h"
#include "jobs/problems.h"
#include "jobs/trees.h"
#include "render/geometry/model.h"

namespace kiln {

// Reads what the default scene of a glTF 2.0 file draws. Nothing in the file is trusted. Returns nothing if
// `problems` has an error afterwards.
std::optional<Model> ReadGltf(const InputTree& inputs, const std::string& path, PictureCache& pictures,
                              Problems& problems);

}  // namespace kiln
