// The shapes of bare rock. Each is a function of a cell's place and height alone, and works on a part of a
// grid's row, which is given as a window.
#pragma once

#include <span>

#include "jobs/terrain/sim/noise.h"
#include "jobs/terrain/sim/strata.h"

namespace kiln::terrain {

// Ribs and buttresses, of the sizes that a grid can hold and the one before it could not.
class Crags {
 public:
  Crags(const World& world, int coarser_side, int side);

  void Add(const Window& row, std::span<const float> rockiness, std::span<float> heights) const;

 private:
  Noise ribs_;
  Noise knobs_;
  float height_m_;
};

// Steepens each hard band of the strata into a cliff, and flattens the soft band above it into a ledge.
class Ledges {
 public:
  Ledges(const World& world, int side);

  void Add(const Window& row, std::span<const float> rockiness, std::span<float> heights) const;

 private:
  Strata strata_;
  Noise folds_;
  float cell_m_;
  // At 1 the bands crop out in patches, and from 2.5 everywhere.
  float cover_;
};

}  // namespace kiln::terrain
