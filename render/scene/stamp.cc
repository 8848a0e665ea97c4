#include "render/scene/stamp.h"

#include <glm/common.hpp>

#include <algorithm>
#include <climits>
#include <cmath>

#include "image/blur.h"

namespace kiln {
namespace {

// Returns the heights at which a texel is walled in by all eight of its neighbours.
Solid InteriorOf(const Grid<Solid>& solids, int x, int y) {
  Solid interior = solids.at(x, y);
  for (int i = 0; i < 9; ++i) {
    const glm::ivec2 at(x + i % 3 - 1, y + i / 3 - 1);
    if (!solids.Contains(at) || solids.at(at).empty()) return {};
    interior = {std::max(interior.back, solids.at(at).back), std::min(interior.front, solids.at(at).front)};
  }
  return interior;
}

// Calls `visit(ray, height)` wherever one of the sun's rays is between a texel's back and front heights. It
// leaves out the interior, which no ray reaches without passing the surface.
template <typename Visit>
void ForEachCrossing(const Cel& cel, const glm::dvec2& slant, const Visit& visit) {
  // In this much height, a ray moves by at most one texel.
  const double step = 1 / std::max({std::abs(slant.x), std::abs(slant.y), 1.0});
  // A texel's heights are those of subsamples, which stop short of its neighbours'.
  const double seam = 0.5 / cel.sprite->projection.px_per_unit;
  for (int y = 0; y < cel.solids.height; ++y) {
    for (int x = 0; x < cel.solids.width; ++x) {
      const Solid solid = cel.solids.at(x, y);
      if (solid.empty()) continue;
      const auto cross = [&](double z) {
        visit(glm::ivec2(glm::floor(slant * z + 0.5)) + glm::ivec2(cel.window.x + x, cel.window.y + y),
              static_cast<float>(z));
      };
      const auto walk = [&](double low, double high) {
        for (auto i = static_cast<int>(std::ceil(low / step)); i * step < high; ++i) cross(i * step);
      };
      const Solid interior = InteriorOf(cel.solids, x, y);
      const double bottom = std::max(solid.back - seam, 0.0);
      if (interior.front - interior.back > 4 * step) {
        walk(bottom, interior.back + 2 * step);
        walk(interior.front - 2 * step, solid.front);
      } else {
        walk(bottom, solid.front);
      }
      cross(solid.front);
    }
  }
}

}  // namespace

Stamp Stamp::SunShadow(const Cel& cel, const glm::dvec2& slant) {
  const int rise = static_cast<int>(slant.y * cel.sprite->height_range);
  const int top = cel.window.y + std::min(rise, 0) - 2;
  // Each row's first and last column.
  std::vector<glm::ivec2> spans(cel.window.height + std::abs(rise) + 4, {INT_MAX, INT_MIN});
  ForEachCrossing(cel, slant, [&](glm::ivec2 ray, float /*height*/) {
    glm::ivec2& span = spans[ray.y - top];
    span = {std::min(span.x, ray.x), std::max(span.y, ray.x)};
  });
  Stamp stamp;
  stamp.bounds_ = {0, top, 0, static_cast<int>(spans.size())};
  for (const glm::ivec2& span : spans) {
    Row& row = stamp.rows_.emplace_back();
    if (span.x > span.y) continue;
    row = {span.x, std::vector<float>(span.y - span.x + 1, -INFINITY)};
    stamp.bounds_ = Union(stamp.bounds_, {span.x, top, span.y - span.x + 1, 1});
  }
  ForEachCrossing(cel, slant, [&](glm::ivec2 ray, float height) {
    Row& row = stamp.rows_[ray.y - top];
    row.values[ray.x - row.left] = std::max(row.values[ray.x - row.left], height);
  });
  return stamp;
}

Stamp Stamp::ContactShadow(const Cel& cel) {
  // What is higher than this hides little of the sky.
  constexpr float kCeiling = 2.5F;
  const double px_per_unit = cel.sprite->projection.px_per_unit;
  const int radius = std::max(static_cast<int>(0.14 * px_per_unit), 1);
  const int margin = 2 * radius;
  const auto drop = [&](float z) { return static_cast<int>(std::min(z, kCeiling) * px_per_unit); };
  Grid<float> cover(cel.window.width + 2 * margin, cel.window.height + drop(kCeiling) + 2 * margin);
  for (int y = 0; y < cel.solids.height; ++y) {
    for (int x = 0; x < cel.solids.width; ++x) {
      const Solid solid = cel.solids.at(x, y);
      if (solid.empty()) continue;
      // Flat things, such as a rug, hide nothing.
      for (int down = std::max(drop(solid.back), 2); down <= drop(solid.front); ++down) {
        float& beneath = cover.at(x + margin, y + margin + down);
        beneath = std::max(beneath, 1 - static_cast<float>(down) / static_cast<float>(drop(kCeiling)));
      }
    }
  }
  cover = Blurred(std::move(cover), radius);
  Stamp stamp;
  stamp.bounds_ = Rect::At(cel.window.corner() - margin, cover.size());
  const auto shows = [](float value) { return value > 0.004F; };
  for (int y = 0; y < cover.height; ++y) {
    const float* row = &cover.at(0, y);
    const float* first = std::find_if(row, row + cover.width, shows);
    const float* end =
        std::find_if(std::reverse_iterator(row + cover.width), std::reverse_iterator(first), shows).base();
    stamp.rows_.push_back({stamp.bounds_.x + static_cast<int>(first - row), {first, end}});
  }
  return stamp;
}

void Stamp::Press(glm::ivec2 at, float lift, Grid<float>& map) const {
  const Rect part = Intersection(bounds_.Moved(at), {0, 0, map.width, map.height});
  for (int y = part.y; y < part.bottom() && part.width > 0; ++y) {
    const Row& row = rows_[y - at.y - bounds_.y];
    const int left = at.x + row.left;
    const int end = std::min(left + static_cast<int>(row.values.size()), map.width);
    float* __restrict cells = &map.at(0, y);
    const float* values = row.values.data();
    for (int x = std::max(left, 0); x < end; ++x) cells[x] = std::max(cells[x], values[x - left] + lift);
  }
}

}  // namespace kiln
