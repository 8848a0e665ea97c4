#pragma once

#include "jobs/media/gltf/accessors.h"
#include "render/geometry/model.h"

namespace kiln::gltf {

// Fills in the model's nodes and their order. Only nodes of the file's default scene keep their meshes.
void ReadNodes(const JsonNode& root, Accessors& accessors, Buffers& buffers, Model& model);

Skin ReadSkin(const JsonNode& skin, const JsonNode& root, Accessors& accessors);

}  // namespace kiln::gltf
