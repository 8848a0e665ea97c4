#include "render/painted/moving_shadows.h"

namespace kiln::painted {

MovingShadows::MovingShadows(Gray8Image still)
    : still_(std::move(still)), texture_("moving shadows", gl::Format::kR8, still_.size()) {
  texture_.Zero(texture_.size());
}

void MovingShadows::Set(std::span<const ShadowPatch> patches) {
  std::vector<Rect> changed = std::exchange(areas_, {});
  for (const ShadowPatch& patch : patches) {
    if (!patch.levels.cells.empty()) areas_.push_back(patch.area());
  }
  changed.insert(changed.end(), areas_.begin(), areas_.end());
  for (const Rect& area : changed) texture_.Upload(LevelsIn(area, patches), {area.x, area.y, 0});
}

bool MovingShadows::Overlap(double left, double right) const {
  return std::ranges::any_of(areas_, [&](const Rect& area) {
    return area.x - 1 < right * still_.width && area.right() + 1 > left * still_.width;
  });
}

Gray8Image MovingShadows::LevelsIn(const Rect& area, std::span<const ShadowPatch> patches) const {
  Gray8Image levels(area.size());
  for (const ShadowPatch& patch : patches) {
    const Rect shared = Intersection(area, patch.area());
    for (int y = shared.y; y < shared.bottom(); ++y) {
      for (int x = shared.x; x < shared.right(); ++x) {
        uint8_t& level = levels.at(x - area.x, y - area.y);
        level =
            std::max<int>(level, patch.levels.at(x - patch.corner.x, y - patch.corner.y) - still_.at(x, y));
      }
    }
  }
  return levels;
}

}  // namespace kiln::painted
