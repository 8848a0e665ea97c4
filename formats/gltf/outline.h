#pragma once

#include <string_view>

#include "formats/document/json.h"
#include "formats/model/outline.h"

namespace kiln {

// The clips' names are as stored.
ModelOutline OutlineGltf(std::string_view bytes);

// Just its references, more quickly.
std::vector<std::string> ReferencesOfGltf(std::string_view bytes);
// Only those that drawing it reads: the buffers that a view is of, and the pictures of its meshes' materials,
// in any variant.
std::vector<std::string> DrawnReferencesOfGltf(std::string_view bytes);

namespace gltf {

// The names of its material variants (KHR_materials_variants).
std::vector<std::string> ReadVariantNames(const JsonNode& root);

}  // namespace gltf
}  // namespace kiln
