#pragma once

#include <span>
#include <vector>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

enum class Filter {
  // The mean of all that a cell covers. For shrinking.
  kBox,
  // Corners land on corners, and nothing overshoots. For enlarging files.
  kBilinear,
  // A cubic B-spline, whose slope has no creases. For enlarging what kBox shrank.
  kSpline,
};

// A square field at another size, a row at a time, so that a large result need not be held.
class Resampler {
 public:
  Resampler(const Field& field, int side, Filter filter);

  // `row` has `side` values.
  void Read(int y, std::span<float> row) const;

 private:
  // For each place along an axis, `taps_` of these.
  struct Tap {
    int index;
    float weight;
  };

  void AddBoxTaps(int from, int side);
  void AddBilinearTaps(int from, int side);
  void AddSplineTaps(int from, int side);

  int taps_ = 0;
  std::vector<Tap> table_;
  // The field's rows at their new length.
  Field rows_;
};

Field Resample(const Field& field, int side, Filter filter);

// Each pass is a 3x3 binomial blur. Even slopes come through unchanged, right to the edges.
void Smooth(Field& field, int passes);

// Between the four cells around (x, y), which is clamped to the field.
float SampleBilinear(const Field& field, float x, float y);

}  // namespace kiln::terrain
