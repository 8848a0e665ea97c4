#pragma once

#include "render/painted/town.h"

namespace kiln::painted {

// The terrain's heights at its mesh's vertices. Things on the ground read these, to touch the drawn surface.
class Heights {
 public:
  // `terrain` must outlive this.
  explicit Heights(const Terrain& terrain);

  // Returns the mesh's height at a place. Beyond the terrain, it gives the height of the nearest edge.
  double At(const glm::dvec2& place) const;
  // Returns the angle by which the landforms tip the floor at a place.
  double TipAt(const glm::dvec2& place) const;

  // Each cell is two triangles, split along the diagonal from its first vertex to its last.
  const Grid<float>& vertices() const { return vertices_; }
  glm::dvec2 PlaceOf(int column, int row) const { return terrain_.corner + glm::dvec2(column, row) * step_; }
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

 private:
  const Terrain& terrain_;
  glm::dvec2 step_;
  Grid<float> vertices_;
  double lowest_;
  double highest_;
};

}  // namespace kiln::painted
