#include "render/scene/sky_shadows.h"

#include <glm/common.hpp>

#include <algorithm>

namespace kiln {
namespace {

// What stands higher than this has no contact shadow.
constexpr float kOnTheGround = 0.5F;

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
      sun_part_(RaysInto(view_size, slant_, heights)),
      sun_(sun_part_.size()),
      contact_(view_size.x, view_size.y + static_cast<int>(px_per_unit_)),
      sun_texture_("sun shadows", gl::Format::kR32Float, sun_.size()),
      contact_texture_("contact shadows", gl::Format::kR32Float, contact_.size()) {}

void SkyShadows::Update(const SceneState& state) {
  std::ranges::fill(sun_.cells, -1e9F);
  std::ranges::fill(contact_.cells, 0);
  for (const SpriteInstance& instance : state.sprites) {
    if (!instance.casts_shadow) continue;
    const auto [entry, is_new] = stamps_.try_emplace(instance.cel);
    if (is_new)
      entry->second = {Stamp::SunShadow(*instance.cel, slant_), Stamp::ContactShadow(*instance.cel)};
    const glm::ivec2 at = instance.anchor - state.view.corner();
    const double z = instance.z;
    entry->second.sun.Press(at + glm::ivec2(glm::round(slant_ * z)) - sun_corner(), instance.z, sun_);
    if (std::abs(z) < kOnTheGround)
      entry->second.contact.Press(at + glm::ivec2(0, z * px_per_unit_), 0, contact_);
  }
  sun_texture_.Upload(sun_);
  contact_texture_.Upload(contact_);
}

}  // namespace kiln
