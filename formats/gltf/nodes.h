#pragma once

#include "formats/gltf/accessors.h"
#include "formats/model/reader.h"

namespace kiln::gltf {

// Fills in the nodes, their order and the scenes. Nodes keep meshes only in scenes that `meshes` asks for.
void ReadNodes(const JsonNode& root, ModelParts::Meshes meshes, Accessors& accessors, Model& model);

Skin ReadSkin(const JsonNode& skin, const JsonNode& root, Accessors& accessors);

}  // namespace kiln::gltf
