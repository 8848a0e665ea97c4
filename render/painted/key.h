// The colour of a painting's backdrop, and what can be told of a texel by comparing it with that.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <optional>

#include "image/image.h"

namespace kiln::painted {

// Ordinary greys lean this many levels towards some hue, and are left alone.
inline constexpr float kNaturalHue = 12;
// A texel that is nearer to the key than this is never paint.
inline constexpr float kNeverPaint = 0.25F;

inline std::array<glm::ivec2, 4> Beside(glm::ivec2 at) {
  return {at + glm::ivec2(1, 0), at - glm::ivec2(1, 0), at + glm::ivec2(0, 1), at - glm::ivec2(0, 1)};
}

inline glm::vec3 Levels(Rgba color) { return {color.r, color.g, color.b}; }

class Key {
 public:
  explicit Key(Rgba color) : levels_(Levels(color)) {
    const auto [least, most] = std::minmax({color.r, color.g, color.b});
    for (int i = 0; i < 3; ++i) strong_[i] = 2 * levels_[i] > static_cast<float>(least + most) ? 1 : 0;
    hue_ = least == most ? 0 : HueOf(levels_);
  }

  const glm::vec3& levels() const { return levels_; }
  // White, grey and black have no hue.
  bool has_hue() const { return hue_ >= 64; }

  // Returns how far the key's strong channels lead the others in a colour. For magenta, it is min(R, B) - G.
  float HueOf(const glm::vec3& color) const {
    const glm::vec3 strong = color + (1.0F - strong_) * 1000.0F;
    const glm::vec3 weak = color - strong_ * 1000.0F;
    return std::min({strong.r, strong.g, strong.b}) - std::max({weak.r, weak.g, weak.b});
  }

  // Returns 0 for the key and about 1 for ordinary paint, and is linear over a mixture of the two.
  float DistanceTo(const glm::vec3& color) const {
    return has_hue() ? 1 - HueOf(color) / hue_ : glm::distance(color, levels_) / 128;
  }

  // Returns whether the colour is a darkened key.
  bool IsShaded(const glm::vec3& color) const {
    return glm::distance(color, levels_ * (1 - DistanceTo(color))) < 32;
  }

  // Returns how much of the key a shadow takes to leave this colour, if one could.
  std::optional<float> ShadeOf(const glm::vec3& color) const {
    const float kept = glm::dot(color, levels_) / std::max(glm::dot(levels_, levels_), 1.0F);
    return kept < 1.02F && glm::distance(color, kept * levels_) < 6 ? std::optional(1 - kept) : std::nullopt;
  }

  // Returns whether the colour is the key, or the key under a shadow of less than half strength.
  bool IsBackdrop(const glm::vec3& color) const {
    const float distance = DistanceTo(color);
    return distance < kNeverPaint || (distance < 0.45F && IsShaded(color));
  }

  // Returns whether the colour is as bright as the key in one of its strong channels, as under a glow.
  bool IsAsBright(const glm::vec3& color) const {
    const glm::vec3 lead = (color - levels_) - (1.0F - strong_) * 1000.0F;
    return std::max({lead.r, lead.g, lead.b}) > -12;
  }

  // Leaves the texel at most `allowed` of the key's hue.
  Rgba Despilled(Rgba texel, float allowed = kNaturalHue) const {
    if (!has_hue()) return texel;
    const glm::ivec3 color = Levels(texel) - strong_ * std::max(HueOf(Levels(texel)) - allowed, 0.0F);
    return {static_cast<uint8_t>(color.r), static_cast<uint8_t>(color.g), static_cast<uint8_t>(color.b),
            texel.a};
  }

 private:
  glm::vec3 levels_;
  glm::vec3 strong_;
  float hue_;
};

}  // namespace kiln::painted
