#include "render/scene/sky_shadows.h"

#include <glm/common.hpp>

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

// What stands higher than this has no contact shadow.
constexpr float kOnTheGround = 0.5F;

// The maps move in steps of this many texels, a power of two, so that a frame is the same whichever came
// before.
constexpr int kMapStep = 64;

// Returns the sun's rays that reach anything in view, as far as a map of moderate size holds them.
Rect RaysInto(glm::ivec2 view_size, const glm::dvec2& slant, glm::dvec2 heights) {
  constexpr double kFarthest = 2048;
  constexpr int kMargin = 24;
  Rect rays{0, 0, view_size.x, view_size.y};
  for (const double z : {heights.x, heights.y}) {
    rays = Union(rays, Rect::At(glm::clamp(slant * z, -kFarthest, kFarthest), view_size).Grown(kMargin));
  }
  return rays;
}

}  // namespace

SkyShadows::SkyShadows(const Projection& projection, const glm::dvec3& to_sun, glm::dvec2 heights,
                       glm::ivec2 view_size)
    : slant_(-projection.ToScreen(to_sun / to_sun.z)),
      px_per_unit_(projection.px_per_unit),
      sun_part_(RaysInto(view_size + kMapStep, slant_, heights)),
      of_still_{Grid<float>(sun_part_.size()),
                Grid<float>(view_size + kMapStep + glm::ivec2(0, px_per_unit_))},
      sun_texture_("sun shadows", gl::Format::kR32Float, of_still_.sun.size()),
      contact_texture_("contact shadows", gl::Format::kR32Float, of_still_.contact.size()) {}

void SkyShadows::Press(const SpriteInstance& instance, Maps& maps) {
  const auto [entry, is_new] = stamps_.try_emplace(instance.cel);
  if (is_new) entry->second = {Stamp::SunShadow(*instance.cel, slant_), Stamp::ContactShadow(*instance.cel)};
  const glm::ivec2 at = instance.anchor - *origin_;
  const double z = instance.z;
  entry->second.sun.Press(at + glm::ivec2(glm::round(slant_ * z)) - sun_part_.corner(), instance.z, maps.sun);
  if (std::abs(z) < kOnTheGround)
    entry->second.contact.Press(at + glm::ivec2(0, z * px_per_unit_), 0, maps.contact);
}

void SkyShadows::Update(const SceneState& state) {
  const glm::ivec2 origin = state.view.corner() & -kMapStep;
  origin_in_view_ = origin - state.view.corner();
  const bool has_moved = std::exchange(origin_, origin) != origin;
  if (has_moved) {
    std::ranges::fill(of_still_.sun.cells, -1e9F);
    std::ranges::fill(of_still_.contact.cells, 0);
  }
  std::vector<SpriteInstance> moving;
  for (const SpriteInstance& instance : state.sprites) {
    if (instance.casts_shadow && !instance.is_still) moving.push_back(instance);
    if (instance.casts_shadow && instance.is_still && has_moved) Press(instance, of_still_);
  }
  if (!has_moved && moving == moving_) return;
  moving_ = std::move(moving);
  if (!moving_.empty()) of_all_ = of_still_;
  Maps& maps = moving_.empty() ? of_still_ : of_all_;
  for (const SpriteInstance& instance : moving_) Press(instance, maps);
  sun_texture_.Upload(maps.sun);
  contact_texture_.Upload(maps.contact);
}

}  // namespace kiln
