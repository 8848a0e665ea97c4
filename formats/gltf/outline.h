#pragma once

#include <string_view>

#include "formats/document/json.h"
#include "formats/model/outline.h"

namespace kiln {

// Returns only the references, which is quicker than outlining the model. Drawing reads just the buffers that
// its meshes and clips lie in, and the pictures of its meshes' materials, in any variant.
std::vector<std::string> ReferencesOfGltf(std::string_view bytes, ModelUse use = ModelUse::kCheck);

namespace gltf {

// Returns the names of the file's material variants (KHR_materials_variants).
std::vector<std::string> ReadVariantNames(const JsonNode& root);

}  // namespace gltf
}  // namespace kiln
