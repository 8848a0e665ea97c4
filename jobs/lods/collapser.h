#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <vector>

#include "jobs/lods/mesh.h"

namespace kiln::lods {

// Collapses a mesh's edges with meshoptimizer, which keeps borders and seams and moves no vertex.
//
// That library cannot move a vertex at which three seams meet, as they do all over a flat-shaded model. So
// vertices that differ only in their normals are joined for it, and parted again afterwards.
class EdgeCollapser {
 public:
  // What a collapse must leave alone, and what it leaves out.
  struct Limits {
    // These are by vertex of the mesh, and by shell.
    std::vector<bool> is_locked;
    std::vector<bool> is_removed;
  };

  // The mesh must outlive the collapser.
  explicit EdgeCollapser(const TriangleMesh& mesh);

  // `error` is in metres, by the library's own estimate, which is a mean over a vertex's triangles.
  TriangleMesh Collapse(float error, const Limits& limits) const;

 private:
  // Appends a triangle of joined vertices, with the normals that suit it best.
  void AppendTriangle(const uint32_t* joined, std::vector<Vertex>& corners) const;

  const TriangleMesh& mesh_;
  // These two are by vertex of the mesh. A flat vertex has the normal of all its triangles.
  std::vector<uint32_t> joined_of_;
  std::vector<bool> is_flat_;
  // These two are by joined vertex.
  std::vector<glm::vec3> positions_;
  std::vector<std::vector<uint32_t>> vertices_of_;
};

}  // namespace kiln::lods
