#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "formats/gltf/accessors.h"

namespace draco {
class Mesh;
}

namespace kiln::gltf {

// The content of a primitive's KHR_draco_mesh_compression.
class DracoMesh {
 public:
  // Returns null on failure.
  static std::unique_ptr<DracoMesh> Decode(const JsonNode& extension, Buffers& buffers);
  ~DracoMesh();

  // Returns three indices for each triangle.
  std::vector<uint32_t> Indices() const;
  // Returns the attribute whose Draco id `id` holds, with integers not yet normalised.
  std::optional<Values> Attribute(const JsonNode& id, Buffers& buffers);

 private:
  explicit DracoMesh(std::unique_ptr<draco::Mesh> mesh);

  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace kiln::gltf
