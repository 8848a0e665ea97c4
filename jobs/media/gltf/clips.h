#pragma once

#include <vector>

#include "jobs/media/gltf/accessors.h"
#include "jobs/media/model_reader.h"

namespace kiln::gltf {

// Every clip's name, and the curves of those that are wanted.
std::vector<Clip> ReadClips(const JsonNode& root, const ModelFile& file, Accessors& accessors,
                            Buffers& buffers);

}  // namespace kiln::gltf
