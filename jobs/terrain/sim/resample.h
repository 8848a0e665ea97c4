#pragma once

#include <span>
#include <vector>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

enum class Filter {
  // Takes the mean of all that a cell covers. Use it for shrinking.
  kBox,
  // Puts corners on corners, and never overshoots. Use it for enlarging files.
  kBilinear,
  // A cubic B-spline, whose slope has no creases. Use it for enlarging what kBox shrank.
  kSpline,
};

// The centred range of a field's columns or rows to resample, and the filter for it.
struct Stretch {
  // The length in cells, which need not be whole.
  double length;
  Filter filter;
};

// Resamples a field to a square a row at a time, so that a large result need not be held in memory.
class Resampler {
 public:
  // Resamples all of the field.
  Resampler(const Field& field, int side, Filter filter);
  Resampler(const Field& field, int side, const Stretch& across, const Stretch& down);

  // Writes row `y` of the result to `row`, which must have `side` values.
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
    // The table has this many taps for each place.
    int taps = 0;
    std::vector<Tap> table;
  };

  Kernel down_;
  // The field's rows at their new length.
  Field rows_;
};

Field Resample(const Field& field, int side, Filter filter);

// Applies a 3x3 binomial blur in each pass. Even slopes come through unchanged, right to the edges.
void Smooth(Field& field, int passes);

// Interpolates between the four cells around (x, y), which is clamped to the field.
float SampleBilinear(const Field& field, float x, float y);

}  // namespace kiln::terrain
