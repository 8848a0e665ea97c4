#pragma once

#include "jobs/terrain/sim/drainage.h"

namespace kiln::terrain {

// What a designer's features and masks demand of one grid that covers the map. Erosion runs between a floor
// and a ceiling, so a plateau stays level and a lake keeps its rim, while the land around them is natural.
// A world with no direction has only a target.
struct Guides {
  // What an outlet of the watershed is: a hollow that erosion must not breach, or a designer's river or lake.
  enum Outlet : uint8_t { kHollow = 1, kCourse, kLake };

  bool directed() const { return !floor.cells.empty(); }
  // Gives it a floor and a ceiling that allow anything.
  void Direct() {
    if (directed()) return;
    floor = Field(target.width, target.width, -INFINITY);
    ceiling = Field(target.width, target.width, INFINITY);
    burial = Field(target.size());
    wear = Field(target.width, target.width, 1);
    watershed.outlets = Gray8Image(target.size());
  }

  // These overrule whatever an earlier feature demanded of a cell.
  void KeepBelow(int x, int y, float height) {
    for (Field* field : {&target, &floor, &ceiling}) field->at(x, y) = std::min(field->at(x, y), height);
  }
  void KeepAbove(int x, int y, float height) {
    for (Field* field : {&target, &floor, &ceiling}) field->at(x, y) = std::max(field->at(x, y), height);
  }
  void Pin(int x, int y, float height) { target.at(x, y) = floor.at(x, y) = ceiling.at(x, y) = height; }

  // Lets a cell move only so far from its target, or less if that was demanded before.
  void KeepWithin(int x, int y, float down, float up) {
    floor.at(x, y) = std::max(floor.at(x, y), target.at(x, y) - down);
    ceiling.at(x, y) = std::min(ceiling.at(x, y), target.at(x, y) + up);
  }

  void Enforce(Field& heights) const {
    if (!directed()) return;
    ForEachCell(target.width, [&](int x, int y) {
      heights.at(x, y) = std::max(std::min(heights.at(x, y), ceiling.at(x, y)), floor.at(x, y));
    });
  }

  // The land before erosion. Uplift follows it.
  Field target;
  Field floor;
  Field ceiling;
  // How much of the source's finer detail is hidden, from 0 to 1.
  Field burial;
  // Scales erosion. It is 0 on spared ground.
  Field wear;
  Watershed watershed;
};

}  // namespace kiln::terrain
