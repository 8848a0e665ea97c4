// Relaxation alone crosses a wide void very slowly, so each grid starts from the answer on one half as large.
#include "jobs/terrain/sim/voids.h"

#include <vector>

#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {
namespace {

constexpr int kSweeps = 24;

// Halves a field by averaging. A new cell is void only if all of the cells that it covers are.
Field Halve(const Field& field) {
  return Tabulate((field.width + 1) / 2, (field.height + 1) / 2, [&](int x, int y) {
    float sum = 0;
    int count = 0;
    for (int i = 0; i < 4; ++i) {
      const int column = 2 * x + i % 2;
      const int row = 2 * y + i / 2;
      if (!field.Contains(column, row) || std::isnan(field.at(column, row))) continue;
      sum += field.at(column, row);
      ++count;
    }
    return count > 0 ? sum / static_cast<float>(count) : NAN;
  });
}

}  // namespace

void FillVoids(Field& field) {
  const int width = field.width;
  const int height = field.height;
  std::vector<std::vector<int>> voids_by_row(height);
  bool any = false;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (std::isnan(field.at(x, y))) voids_by_row[y].push_back(x);
    }
    any = any || !voids_by_row[y].empty();
  }
  if (!any) return;

  Field half = Halve(field);
  FillVoids(half);
  ParallelFor(height, [&](int y) {
    for (const int x : voids_by_row[y]) {
      field.at(x, y) = SampleBilinear(half, 0.5F * x - 0.25F, 0.5F * y - 0.25F);
    }
  });
  // Even rows, then odd ones, so that no thread reads a row that another writes.
  for (int phase = 0; phase < 2 * kSweeps; ++phase) {
    ParallelFor((height + 1 - phase % 2) / 2, [&](int i) {
      const int y = 2 * i + phase % 2;
      for (const int x : voids_by_row[y]) {
        field.at(x, y) = 0.25F * (field.at(x, std::max(y - 1, 0)) + field.at(x, std::min(y + 1, height - 1)) +
                                  field.at(std::min(x + 1, width - 1), y) + field.at(std::max(x - 1, 0), y));
      }
    });
  }
}

}  // namespace kiln::terrain
