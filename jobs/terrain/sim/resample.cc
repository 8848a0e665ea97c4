#include "jobs/terrain/sim/resample.h"

#include <utility>

namespace kiln::terrain {

namespace {

Axis AxisBetween(int from_side, int to_side) { return {0, (from_side - 1.0) / (to_side - 1)}; }

}  // namespace

Resampler::Kernel::Kernel(const Axis& axis, int cells, int begin, int end, Filter filter)
    : taps(axis.step > 1                 ? static_cast<int>(std::ceil(axis.step)) + 1
           : filter == Filter::kBilinear ? 2
                                         : 4) {
  for (int i = begin; i < end; ++i) {
    const double place = axis.first + i * axis.step;
    if (axis.step > 1) {
      // Near an edge the box narrows on both sides, which keeps a slope true.
      AddBoxTaps(place, std::clamp(2 * std::min(place, cells - 1 - place) + 1, 1.0, axis.step));
    } else {
      AddEnlargingTaps(place, filter);
    }
  }
  for (Tap& tap : table) tap.index = std::clamp(tap.index, 0, cells - 1);
}

void Resampler::Kernel::AddBoxTaps(double place, double width) {
  const double start = place + 0.5 - width / 2;
  for (int tap = 0, cell = static_cast<int>(start); tap < taps; ++tap, ++cell) {
    const double covered = std::min(cell + 1.0, start + width) - std::max<double>(cell, start);
    table.push_back({cell, static_cast<float>(std::max(covered, 0.0) / width)});
  }
}

void Resampler::Kernel::AddEnlargingTaps(double place, Filter filter) {
  const double t = place - std::floor(place);
  const double s = 1 - t;
  int cell = static_cast<int>(std::floor(place)) + 1 - taps / 2;
  const auto add = [&](std::initializer_list<double> weights, double total) {
    for (const double weight : weights) table.push_back({cell++, static_cast<float>(weight / total)});
  };
  if (filter == Filter::kBilinear) add({s, t}, 1);
  if (filter == Filter::kCubic)
    add({-t * s * s, 2 + t * t * (3 * t - 5), 2 + s * s * (3 * s - 5), -s * t * t}, 2);
  if (filter == Filter::kSpline)
    add({s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t}, 6);
}

Resampler::Resampler(const Field& field, const Window& from, const Window& to, Filter filter)
    : down_(AxisBetween(from.side, to.side), from.side, to.area.y, to.area.bottom(), filter) {
  ResampleRows(field, from.area,
               {AxisBetween(from.side, to.side), from.side, to.area.x, to.area.right(), filter});
}

Resampler::Resampler(const Field& field, const Axis& across, const Axis& down, const Rect& area,
                     Filter filter)
    : down_(down, field.height, area.y, area.bottom(), filter) {
  ResampleRows(field, Rect::At({0, 0}, field.size()), {across, field.width, area.x, area.right(), filter});
}

void Resampler::ResampleRows(const Field& field, const Rect& held, const Kernel& across) {
  const int top = down_.table.front().index;
  for (Kernel::Tap& tap : down_.table) tap.index -= top;
  rows_ = Blank<float>(static_cast<int>(across.table.size()) / across.taps, down_.table.back().index + 1);
  ParallelFor(rows_.height, [&](int y) {
    const float* source = &field.at(0, top + y - held.y);
    const Kernel::Tap* tap = across.table.data();
    float* row = &rows_.at(0, y);
    for (int x = 0, left = held.x, taps = across.taps; x < rows_.width; ++x) {
      float sum = 0;
      for (int i = 0; i < taps; ++i, ++tap) sum += source[tap->index - left] * tap->weight;
      row[x] = sum;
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

std::vector<float> Resampler::Row(int y) const {
  std::vector<float> row(rows_.width);
  Read(y, row);
  return row;
}

Field Resampler::ReadAll() const {
  Field result = Blank<float>(rows_.width, static_cast<int>(down_.table.size()) / down_.taps);
  ParallelFor(result.height, [&](int y) { Read(y, std::span(&result.at(0, y), result.width)); });
  return result;
}

Field Resample(const Field& field, int side, Filter filter) {
  return Resampler(field, Window::Whole(field.width), Window::Whole(side), filter).ReadAll();
}

Field Stretched(const Field& field, const Window& window) {
  return Resampler(field, AxisBetween(field.width, window.side), AxisBetween(field.height, window.side),
                   window.area, Filter::kSpline)
      .ReadAll();
}

void Smooth(Field& field, int passes) {
  const int width = field.width;
  if (passes == 0 || std::min(width, field.height) < 3) return;
  Field across = Blank<float>(width, field.height);
  for (int pass = 0; pass < passes; ++pass) {
    ParallelFor(field.height, [&, width](int y) {
      const float* from = &field.at(0, y);
      float* to = &across.at(0, y);
      for (int x = 1; x < width - 1; ++x) to[x] = 0.25F * (from[x - 1] + from[x + 1]) + 0.5F * from[x];
      to[0] = from[0];
      to[width - 1] = from[width - 1];
    });
    ParallelFor(field.height, [&, width](int y) {
      const int reach = y > 0 && y < field.height - 1 ? width : 0;
      const float* from = &across.at(0, y);
      float* to = &field.at(0, y);
      for (int x = 0; x < width; ++x) to[x] = 0.25F * (from[x - reach] + from[x + reach]) + 0.5F * from[x];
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
