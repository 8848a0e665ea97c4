#pragma once

#include <span>
#include <vector>

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// How a grid is enlarged. In shrinking, each vertex takes the mean of all that it covers.
enum class Filter {
  // It never overshoots, but leaves facets.
  kBilinear,
  // A Catmull-Rom spline, which passes through the values.
  kCubic,
  // A cubic B-spline, which is smoother, and never overshoots.
  kSpline,
};

// Where the vertices of a grid lie along one axis of a field, in the field's cells.
struct Axis {
  double first;
  double step;
};

// Resamples a field a row at a time, so that a large result need not be held in memory.
class Resampler {
 public:
  // The field covers `from`, which must include `to.On(from.side)`.
  Resampler(const Field& field, const Window& from, const Window& to, Filter filter);
  // The field may have any shape. `area` is the part of the grid that is wanted.
  Resampler(const Field& field, const Axis& across, const Axis& down, const Rect& area, Filter filter);

  // Writes row `y` of the result to `row`, which must be as wide.
  void Read(int y, std::span<float> row) const;
  std::vector<float> Row(int y) const;
  Field ReadAll() const;

 private:
  // The weights of a field's cells at each place along one axis.
  struct Kernel {
    struct Tap {
      int index;
      float weight;
    };

    // The axis has `cells` in all. The places wanted are those from `begin` up to `end`.
    Kernel(const Axis& axis, int cells, int begin, int end, Filter filter);
    void AddBoxTaps(double place, double width);
    void AddEnlargingTaps(double place, Filter filter);

    // The table has this many taps for each place.
    int taps;
    std::vector<Tap> table;
  };

  // `held` is the part of the axes' cells that the field has.
  void ResampleRows(const Field& field, const Rect& held, const Kernel& across);

  Kernel down_;
  // The rows that `down_` reads, at their new length.
  Field rows_;
};

// Resamples a square field that covers the map.
Field Resample(const Field& field, int side, Filter filter);
// Stretches a field of any shape over the map, and returns a window of that.
Field Stretched(const Field& field, const Window& window);

// Applies a 3x3 binomial blur in each pass. Even slopes come through unchanged, right to the edges.
void Smooth(Field& field, int passes);

// Interpolates between the four cells around (x, y), which is clamped to the field.
float SampleBilinear(const Field& field, float x, float y);

}  // namespace kiln::terrain
