#include "jobs/lods/shapes.h"

#include <glm/geometric.hpp>

namespace kiln::lods {
namespace {

float CutShare(const TriangleMesh& mesh, uint32_t triangle) {
  constexpr int kProbes = 16;
  if (!mesh.MaterialOf(triangle).alpha_cutoff) return 0;
  float share = 0;
  for (int i = 0; i < kProbes; ++i) share += mesh.IsCutAway(SpreadPoint(triangle, i)) ? 1.0F / kProbes : 0;
  return share;
}

}  // namespace

float Shape::Length() const { return glm::length(bounds.size()); }

bool Shape::IsSheet() const { return glm::length(area_normal) > 0.7F * area; }

std::vector<Shape> MeasureShapes(const TriangleMesh& mesh) {
  std::vector<Shape> shapes;
  for (uint32_t triangle = 0; triangle < mesh.TriangleCount(); ++triangle) {
    const uint32_t shell = mesh.Corner(triangle, 0).shell;
    if (shell >= shapes.size()) shapes.resize(shell + 1);
    Shape& shape = shapes[shell];
    const glm::vec3 area_normal = mesh.AreaNormal(triangle);
    const float area = glm::length(area_normal);
    for (int corner = 0; corner < 3; ++corner) shape.bounds.Include(mesh.Corner(triangle, corner).position);
    ++shape.triangles;
    shape.area += area;
    shape.centre += area * mesh.At({triangle}, &Vertex::position);
    shape.area_normal += area_normal;
    shape.cut_area += area * CutShare(mesh, triangle);
  }
  for (Shape& shape : shapes) {
    if (shape.area > 0) shape.centre /= shape.area;
  }
  return shapes;
}

}  // namespace kiln::lods
