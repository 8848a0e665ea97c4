// Shadows that keep their shape wherever a sprite stands, so that each is worked out once and then copied.
#pragma once

#include <vector>

#include "render/scene/cel.h"

namespace kiln {

// A shadow's values around a sprite's anchor. Each row is trimmed, since a low sun's shadow is long and thin.
class Stamp {
 public:
  // Finds the greatest height at which each sun ray is inside the cel. A ray is named by the texel where it
  // meets height 0; `slant` is how far that lies from a point's own texel, per unit of the point's height.
  static Stamp SunShadow(const Cel& cel, const glm::dvec2& slant);
  // Finds how much of the sky the cel hides from the ground about it, from 0 to 1.
  static Stamp ContactShadow(const Cel& cel);

  // Raises the cells of `map` to at least the stamp's values plus `lift`, with the stamp's anchor at `at`.
  void Press(glm::ivec2 at, float lift, Grid<float>& map) const;

 private:
  struct Row {
    int left = 0;
    std::vector<float> values;
  };

  Rect bounds_;
  std::vector<Row> rows_;
};

}  // namespace kiln
