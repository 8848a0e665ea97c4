#include "render/effects/view.h"

#include <algorithm>
#include <numbers>

namespace kiln {

EffectView::EffectView(const Projection& projection)
    : right_(projection.Right()),
      away_(right_.y, -right_.x, 0),
      screen_rise_(-projection.Down() * (projection.DownwardScale() / projection.Scale())),
      up_(screen_rise_ / glm::dot(screen_rise_, screen_rise_)),
      nearer_(projection.TowardsViewer() * std::numbers::sqrt2),
      is_level_(!projection.HeightGivesPosition()) {
  // Where the ground is not foreshortened, a level plane faces the camera too, and never sinks.
  if (projection.tile_height == projection.tile_width) up_ = away_;
  constexpr float kLeastDepthShown = 0.17F;
  if (std::abs(ground_scale()) < kLeastDepthShown) tip_ = kLeastDepthShown - ground_scale();
}

glm::vec3 EffectView::AboveGround(const glm::vec3& point, float from) const {
  const float sunk = std::min(from, 0.0F) - point.z;
  return sunk > 0 && !is_level_ ? point + nearer_ * (sunk / nearer_.z) : point;
}

glm::vec3 EffectView::Lean() const {
  constexpr float kLeastHeight = 0.7F;
  return FromScreen({0, std::max(kLeastHeight - height_scale(), 0.0F)});
}

}  // namespace kiln
