#pragma once

#include "render/painted/town.h"

namespace kiln::painted {

// The height function, as the terrain's mesh samples it. All that stands on the ground reads this, and so
// touches what is drawn.
class Heights {
 public:
  // `terrain` must outlive this.
  explicit Heights(const Terrain& terrain);

  // Beyond the terrain, its edge goes on.
  double At(const glm::dvec2& place) const;
  // How the floor has been tipped there.
  double TipAt(const glm::dvec2& place) const;

  // Each cell is two triangles, which share the line from its first vertex to its last.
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
