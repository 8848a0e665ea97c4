#pragma once

#include "render/painted/set.h"

namespace kiln::painted {

// A grid, in cells of about 0.2 m, of where the traveller may stand: walkways, less footprints and obstacles.
class Walkable {
 public:
  explicit Walkable(const Set& set);

  // Returns the nearest walkable place, which may be `place` itself, or nothing if nowhere is walkable.
  std::optional<glm::dvec2> NearestTo(const glm::dvec2& place) const;

  // Returns the corners of a short path between two walkable places, ending with `to`. Empty means no path.
  std::vector<glm::dvec2> FindWay(const glm::dvec2& from, const glm::dvec2& to) const;

 private:
  void Mark(const Region& region, double margin, uint8_t value);
  glm::ivec2 CellOf(const glm::dvec2& place) const;
  glm::dvec2 MiddleOf(glm::ivec2 cell) const;
  bool IsOpen(glm::ivec2 cell) const { return open_.Contains(cell) && open_.at(cell) != 0; }
  bool IsStraight(const glm::dvec2& from, const glm::dvec2& to) const;
  std::vector<glm::dvec2> Search(glm::ivec2 from, glm::ivec2 to) const;

  glm::dvec2 corner_;
  double step_;
  Gray8Image open_;
};

}  // namespace kiln::painted
