#pragma once

#include <span>

#include "formats/fbx/arrays.h"
#include "formats/model/polygons.h"
#include "formats/model/source_material.h"

namespace kiln::fbx {

// Reads a Geometry of the subclass Mesh, with only the texture coordinates that its node's `materials` may
// read. There must be at least one material. A damaged mesh is an error, and has no faces.
PolygonMesh ReadPolygons(const Object& geometry, std::span<const SourceMaterial* const> materials,
                         Arrays& arrays);

}  // namespace kiln::fbx
