// A model as one list of triangles, which is the form that is simplified.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <memory>
#include <vector>

#include "render/geometry/surface.h"

namespace kiln::lods {

// It has no padding, since meshoptimizer compares vertices by their bytes.
struct Vertex {
  glm::vec3 position{0};
  glm::vec3 normal{0};
  glm::vec4 tangent{0};
  glm::vec4 color{1};
  glm::vec2 uv{0};
  uint32_t material = 0;
  // The number of the connected piece of the original model that it belongs to.
  uint32_t shell = 0;
};

struct SurfacePoint {
  uint32_t triangle = 0;
  // Barycentric coordinates.
  glm::vec3 weights{1.0F / 3};
};

struct TriangleMesh {
  // All the maps of a material must share their texture coordinates.
  static TriangleMesh Of(const Surface& surface);
  // Returns a part for each material that is used. Colours that are all white are left out.
  Surface ToSurface() const;

  // Returns a mesh of the same materials. `corners` has three vertices for each triangle.
  TriangleMesh WithTriangles(const std::vector<Vertex>& corners) const;
  // Returns three vertices for each triangle.
  std::vector<Vertex> Corners() const { return Gather(vertices, indices); }

  uint32_t TriangleCount() const { return indices.size() / 3; }
  const Vertex& Corner(uint32_t triangle, int corner) const {
    return vertices[indices[3 * triangle + corner]];
  }
  const Material& MaterialOf(uint32_t triangle) const { return (*materials)[Corner(triangle, 0).material]; }
  // Returns the normal of a triangle's plane, with the triangle's area as its length.
  glm::vec3 AreaNormal(uint32_t triangle) const;
  Box Bounds() const;

  // Interpolates one member of the vertices.
  template <typename Value>
  Value At(const SurfacePoint& point, Value Vertex::*member) const {
    return Corner(point.triangle, 0).*member * point.weights[0] +
           Corner(point.triangle, 1).*member * point.weights[1] +
           Corner(point.triangle, 2).*member * point.weights[2];
  }
  // Returns the base colour in linear light, and its alpha.
  glm::vec4 ColorAt(const SurfacePoint& point) const;
  bool IsCutAway(const SurfacePoint& point) const;

  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::shared_ptr<const std::vector<Material>> materials;
};

// Returns the `index`th of a sequence of points that spread evenly over a triangle.
SurfacePoint SpreadPoint(uint32_t triangle, uint32_t index);

}  // namespace kiln::lods
