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

// The centred stretch of a field's columns or rows that is resampled, and how.
struct Stretch {
  // In cells, of which it may take a part.
  double length;
  Filter filter;
};

// A field as a square of another size, a row at a time, so that a large result need not be held.
class Resampler {
 public:
  // All of the field.
  Resampler(const Field& field, int side, Filter filter);
  Resampler(const Field& field, int side, const Stretch& across, const Stretch& down);

  // `row` has `side` values.
  void Read(int y, std::span<float> row) const;
  Field ReadAll() const;

 private:
  // The weights of a field's cells at each place along one axis.
  struct Kernel {
    struct Tap {
      int index;
      float weight;
    };

    Kernel(int cells, int side, const Stretch& stretch);
    void AddBoxTaps(double length, int side);
    void AddBilinearTaps(double length, int side);
    void AddSplineTaps(double length, int side);

    // Where the stretch starts.
    double first;
    // For each place, the table has this many.
    int taps = 0;
    std::vector<Tap> table;
  };

  Kernel down_;
  // The field's rows at their new length.
  Field rows_;
};

Field Resample(const Field& field, int side, Filter filter);

// Each pass is a 3x3 binomial blur. Even slopes come through unchanged, right to the edges.
void Smooth(Field& field, int passes);

// Between the four cells around (x, y), which is clamped to the field.
float SampleBilinear(const Field& field, float x, float y);

}  // namespace kiln::terrain
