#pragma once

#include <draco/mesh/mesh.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "formats/gltf/accessors.h"

namespace kiln::gltf {

// Decodes a primitive's KHR_draco_mesh_compression. Returns null on failure.
std::unique_ptr<draco::Mesh> DecodeDraco(const JsonNode& extension, Buffers& buffers);

// Returns three indices for each triangle.
std::vector<uint32_t> DracoIndices(const draco::Mesh& mesh);

// Returns the attribute whose Draco id `id` holds, with integers not yet normalised.
std::optional<Values> DracoAttribute(draco::Mesh& mesh, const JsonNode& id, Buffers& buffers);

}  // namespace kiln::gltf
