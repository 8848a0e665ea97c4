#pragma once

#include "formats/fbx/document.h"
#include "formats/fbx/textures.h"
#include "formats/model/source_material.h"

namespace kiln::fbx {

// Reads FBX's own Lambert and Phong materials, and the physical ones of Maya and 3ds Max: Standard Surface,
// OpenPBR, Stingray PBS, and Max's Physical, PBR and glTF materials.
SourceMaterial ReadMaterial(const Object& material, const Document& document, const TextureReader& textures);

// Returns whether a material's property of that name bears on its base colour or its opacity.
bool GivesColorOrOpacity(std::string_view property);

}  // namespace kiln::fbx
