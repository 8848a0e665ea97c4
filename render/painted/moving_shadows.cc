#include "render/painted/moving_shadows.h"

namespace kiln::painted {
namespace {

Rect AreaOf(const Shade& shade) {
  return {shade.corner.x, shade.corner.y, shade.levels.width, shade.levels.height};
}

}  // namespace

MovingShadows::MovingShadows(Gray8Image still)
    : still_(std::move(still)), texture_("moving shadows", gl::Format::kR8, {still_.width, still_.height}) {
  texture_.Zero(texture_.size());
}

void MovingShadows::Set(std::span<const Shade> shades) {
  std::vector<Rect> changed = std::exchange(areas_, {});
  for (const Shade& shade : shades) {
    if (!shade.levels.cells.empty()) areas_.push_back(AreaOf(shade));
  }
  changed.insert(changed.end(), areas_.begin(), areas_.end());
  for (const Rect& area : changed) texture_.Upload(LevelsIn(area, shades), {area.x, area.y, 0});
}

bool MovingShadows::Overlap(double left, double right) const {
  return std::ranges::any_of(areas_, [&](const Rect& area) {
    return area.x - 1 < right * still_.width && area.right() + 1 > left * still_.width;
  });
}

Gray8Image MovingShadows::LevelsIn(const Rect& area, std::span<const Shade> shades) const {
  Gray8Image levels(area.width, area.height);
  for (const Shade& shade : shades) {
    const Rect shared = Intersection(area, AreaOf(shade));
    for (int y = shared.y; y < shared.bottom(); ++y) {
      for (int x = shared.x; x < shared.right(); ++x) {
        uint8_t& level = levels.at(x - area.x, y - area.y);
        level =
            std::max<int>(level, shade.levels.at(x - shade.corner.x, y - shade.corner.y) - still_.at(x, y));
      }
    }
  }
  return levels;
}

}  // namespace kiln::painted
