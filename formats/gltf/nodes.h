#pragma once

#include "formats/gltf/accessors.h"
#include "formats/model/reader.h"

namespace kiln::gltf {

// Fills in the model's nodes, their order and its scenes. Only nodes of the scenes that `meshes` asks for
// keep their meshes.
void ReadNodes(const JsonNode& root, ModelParts::Meshes meshes, Accessors& accessors, Model& model);

Skin ReadSkin(const JsonNode& skin, const JsonNode& root, Accessors& accessors);

}  // namespace kiln::gltf
