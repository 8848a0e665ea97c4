#include "jobs/terrain/sim/resample.h"

#include <utility>

namespace kiln::terrain {

Resampler::Kernel::Kernel(int cells, int side, const Stretch& stretch) : first((cells - stretch.length) / 2) {
  if (stretch.filter == Filter::kBox) AddBoxTaps(stretch.length, side);
  if (stretch.filter == Filter::kBilinear) AddBilinearTaps(stretch.length, side);
  if (stretch.filter == Filter::kSpline) AddSplineTaps(stretch.length, side);
  for (Tap& tap : table) tap.index = std::clamp(tap.index, 0, cells - 1);
}

void Resampler::Kernel::AddBoxTaps(double length, int side) {
  const double ratio = length / side;
  taps = static_cast<int>(std::ceil(ratio)) + 1;
  for (int i = 0; i < side; ++i) {
    const double start = first + i * ratio;
    for (int tap = 0, cell = static_cast<int>(start); tap < taps; ++tap, ++cell) {
      const double covered = std::min(cell + 1.0, start + ratio) - std::max<double>(cell, start);
      table.push_back({cell, static_cast<float>(std::max(covered, 0.0) / ratio)});
    }
  }
}

void Resampler::Kernel::AddBilinearTaps(double length, int side) {
  taps = 2;
  for (int i = 0; i < side; ++i) {
    const double place = first + i * (length - 1) / std::max(side - 1, 1);
    const int cell = static_cast<int>(place);
    const auto t = static_cast<float>(place - cell);
    table.insert(table.end(), {{cell, 1 - t}, {cell + 1, t}});
  }
}

void Resampler::Kernel::AddSplineTaps(double length, int side) {
  taps = 4;
  for (int i = 0; i < side; ++i) {
    const double place = first + (i + 0.5) * length / side - 0.5;
    const double t = place - std::floor(place);
    const double s = 1 - t;
    int cell = static_cast<int>(std::floor(place)) - 1;
    for (const double weight : {s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t}) {
      table.push_back({cell++, static_cast<float>(weight / 6)});
    }
  }
}

Resampler::Resampler(const Field& field, int side, Filter filter)
    : Resampler(field, side, {static_cast<double>(field.width), filter},
                {static_cast<double>(field.height), filter}) {}

Resampler::Resampler(const Field& field, int side, const Stretch& across, const Stretch& down)
    : down_(field.height, side, down), rows_(side, field.height) {
  const Kernel kernel(field.width, side, across);
  ParallelFor(field.height, [&](int y) {
    const float* source = &field.at(0, y);
    const Kernel::Tap* tap = kernel.table.data();
    for (int x = 0; x < side; ++x) {
      float sum = 0;
      for (int i = 0; i < kernel.taps; ++i, ++tap) sum += source[tap->index] * tap->weight;
      rows_.at(x, y) = sum;
    }
  });
}

void Resampler::Read(int y, std::span<float> row) const {
  std::fill(row.begin(), row.end(), 0.0F);
  for (const Kernel::Tap tap :
       std::span(down_.table).subspan(static_cast<size_t>(y) * down_.taps, down_.taps)) {
    const float* source = &rows_.at(0, tap.index);
    for (size_t x = 0; x < row.size(); ++x) row[x] += source[x] * tap.weight;
  }
}

Field Resampler::ReadAll() const {
  const int side = rows_.width;
  Field result(side, side);
  ParallelFor(side, [&](int y) { Read(y, std::span(&result.at(0, y), side)); });
  return result;
}

Field Resample(const Field& field, int side, Filter filter) {
  return Resampler(field, side, filter).ReadAll();
}

void Smooth(Field& field, int passes) {
  const int side = field.width;
  if (passes == 0 || side < 3) return;
  Field across(side, side);
  for (int pass = 0; pass < passes; ++pass) {
    ParallelFor(side, [&](int y) {
      const float* from = &field.at(0, y);
      float* to = &across.at(0, y);
      for (int x = 1; x < side - 1; ++x) to[x] = 0.25F * (from[x - 1] + from[x + 1]) + 0.5F * from[x];
      to[0] = from[0];
      to[side - 1] = from[side - 1];
    });
    ParallelFor(side, [&](int y) {
      const int reach = y > 0 && y < side - 1 ? side : 0;
      const float* from = &across.at(0, y);
      float* to = &field.at(0, y);
      for (int x = 0; x < side; ++x) to[x] = 0.25F * (from[x - reach] + from[x + reach]) + 0.5F * from[x];
    });
  }
}

float SampleBilinear(const Field& field, float x, float y) {
  const auto split = [](float place, int size) {
    const float inside = std::min(std::max(place, 0.0F), static_cast<float>(size - 1));
    const auto cell = static_cast<int>(inside);
    return std::pair(cell, inside - static_cast<float>(cell));
  };
  const auto [left, u] = split(x, field.width);
  const auto [top, v] = split(y, field.height);
  const int right = std::min(left + 1, field.width - 1);
  const int bottom = std::min(top + 1, field.height - 1);
  return Mix(Mix(field.at(left, top), field.at(right, top), u),
             Mix(field.at(left, bottom), field.at(right, bottom), u), v);
}

}  // namespace kiln::terrain
