#include "render/bake/tints.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "image/color.h"
#include "image/oklab.h"
#include "render/geometry/sampling.h"

namespace kiln {
namespace {

// How far a colour may be from a rule's: in lightness, and in chromaticity, which shade hardly moves.
constexpr float kShadeReach = 0.25F;
constexpr float kHueReach = 0.075F;
// Painted highlights and shadows also turn in hue, by up to these radians, and keep at least these shares of
// the saturation.
constexpr float kPaintedTurn = 0.3F;
constexpr float kHighlightSaturation = 0.5F;
constexpr float kShadowSaturation = 0.75F;
// The level of a mask's blue at which a texel is as bright as its tint's own colour.
constexpr float kPlainShade = 128;

glm::vec3 ShadeAndHueOf(Rgba color) {
  const glm::vec3 lab = ToOklab(color);
  // The hue of what is nearly black is only noise.
  return {lab.x, glm::vec2(lab.y, lab.z) / std::max(lab.x, 0.25F)};
}

// Both colours are as ShadeAndHueOf gives them.
bool IsShadeOf(const glm::vec3& base, const glm::vec3& color, float tolerance) {
  if (std::abs(color.x - base.x) >= kShadeReach * tolerance) return false;
  const glm::vec2 hue(color.y, color.z);
  const glm::vec2 base_hue(base.y, base.z);
  if (glm::distance(hue, base_hue) < kHueReach * tolerance) return true;
  const float saturation = glm::length(hue) / glm::length(base_hue);
  const float least = color.x > base.x ? kHighlightSaturation : kShadowSaturation;
  return saturation < 1 && saturation > 1 - (1 - least) * tolerance &&
         glm::dot(hue, base_hue) >
             glm::length(hue) * glm::length(base_hue) * std::cos(kPaintedTurn * tolerance);
}

// It is never quite zero, so that even a black tint has shades.
float BrightnessOf(const glm::vec3& linear) { return LuminanceOf(linear) + 0.005F; }

Rgba MaskOf(const Subsamples& in, const TintFinder& finder, glm::ivec2 texel,
            std::span<const SpriteTint> tints) {
  // Each sums the albedos, and counts them in its alpha.
  std::array<glm::vec4, kMostTintRules> sums{};
  float covered = 0;
  for (int i = 0; i < in.factor * in.factor; ++i) {
    const size_t index = in.IndexOf(texel.x * in.factor + i % in.factor, texel.y * in.factor + i / in.factor);
    if (in.front[index] == 0) continue;
    ++covered;
    if (const int tint = finder.Find(in.surface[index]); tint != kNoTint)
      sums[tint] += glm::vec4(in.surface[index].Albedo(), 1);
  }
  const auto* most = std::ranges::max_element(sums, {}, [](const glm::vec4& sum) { return sum.a; });
  if (most->a == 0) return {};
  const auto tint = static_cast<uint8_t>(most - sums.begin());
  const float shade = BrightnessOf(*most / most->a) / BrightnessOf(DecodeSrgb(tints[tint].color));
  return {ToLevel(most->a / covered), tint, ToLevel(std::sqrt(shade) * kPlainShade / 255)};
}

void RecolorSmooth(const glm::vec3& from, const glm::vec3& to, SpriteTexel& texel) {
  const float share = ShareOf(texel.tint.r);
  const float root = static_cast<float>(texel.tint.b) / kPlainShade;
  const float amount = share * root * root;
  // At a tint's edge, the rest of the texel keeps its own colour, with no fringe of the old one.
  const glm::vec3 rest = glm::clamp(DecodeSrgb(texel.albedo) - amount * from, 0.0F, 1 - share);
  texel.albedo = EncodeSrgb(rest + amount * to);
  const glm::vec3 glow = DecodeSrgb(texel.emissive);
  const float strength = std::max({glow.r, glow.g, glow.b}) / std::max({to.r, to.g, to.b, 1e-4F});
  texel.emissive = EncodeSrgb(glm::mix(glow, to * strength, share));
}

void SwapRamp(const std::vector<Rgba>& ramp, SpriteTexel& texel) {
  const auto tone = [&](int number) { return ramp[std::min<size_t>(number, ramp.size() - 1)]; };
  if (texel.emissive == texel.lit) texel.emissive = tone(texel.tint.b & 15);
  texel.lit = tone(texel.tint.b & 15);
  texel.albedo = tone(texel.tint.b >> 4);
}

}  // namespace

TintFinder::TintFinder(std::span<const TintRule> rules) : rules_(rules) {
  for (const TintRule& rule : rules)
    std::ranges::transform(rule.colors, std::back_inserter(shades_.emplace_back()), ShadeAndHueOf);
}

int TintFinder::Find(uint8_t rules, const glm::vec3& albedo) const {
  for (size_t i = 0; i < rules_.size(); ++i) {
    if ((rules >> i & 1) == 0) continue;
    if (shades_[i].empty()) return rules_[i].tint;
    const glm::vec3 own = ShadeAndHueOf(EncodeSrgb(albedo));
    const auto is_near = [&](const glm::vec3& shade) { return IsShadeOf(shade, own, rules_[i].tolerance); };
    if (std::ranges::any_of(shades_[i], is_near)) return rules_[i].tint;
  }
  return kNoTint;
}

std::optional<Rgba> MeanColorOfTint(int tint, const TintFinder& finder, std::span<const Surface> surfaces) {
  glm::vec4 sum(0);
  ForEachSample(surfaces, [&](const SurfaceSample& sample, float share) {
    const glm::vec3 albedo = sample.BaseColor();
    if (finder.Find(sample.material.tint_rules, albedo) == tint) sum += share * glm::vec4(albedo, 1);
  });
  return sum.a > 0 ? std::optional(EncodeSrgb(sum / sum.a)) : std::nullopt;
}

void MarkTints(const Subsamples& subsamples, const TintFinder& finder, int frame, Sprite& sprite) {
  const glm::ivec2 corner = sprite.anchor + subsamples.window.corner();
  for (int y = 0; y < subsamples.window.height; ++y) {
    for (int x = 0; x < subsamples.window.width; ++x) {
      SpriteTexel& texel = sprite.at(frame, corner.x + x, corner.y + y);
      if (texel.covered()) texel.tint = MaskOf(subsamples, finder, {x, y}, sprite.tints);
    }
  }
}

void DropUnusedTints(std::span<Sprite* const> sprites) {
  if (sprites.front()->tints.empty()) return;
  std::array<bool, kMostTintRules> is_used{};
  for (const Sprite* sprite : sprites) {
    for (const SpriteTexel& texel : sprite->texels.cells) is_used[texel.tint.g] |= texel.tint.r > 0;
  }
  std::vector<SpriteTint> kept;
  std::array<uint8_t, kMostTintRules> new_numbers{};
  for (size_t i = 0; i < sprites.front()->tints.size(); ++i) {
    new_numbers[i] = static_cast<uint8_t>(kept.size());
    if (is_used[i]) kept.push_back(sprites.front()->tints[i]);
  }
  for (Sprite* sprite : sprites) {
    sprite->tints = kept;
    for (SpriteTexel& texel : sprite->texels.cells) texel.tint.g = new_numbers[texel.tint.g];
  }
}

void Recolor(const SpriteTint& tint, Sprite& sprite) {
  const auto own = std::ranges::find(sprite.tints, tint.name, &SpriteTint::name);
  if (own == sprite.tints.end()) return;
  for (SpriteTexel& texel : sprite.texels.cells) {
    if (texel.tint.r == 0 || texel.tint.g != own - sprite.tints.begin()) continue;
    sprite.is_pixel_art ? SwapRamp(tint.ramp, texel)
                        : RecolorSmooth(DecodeSrgb(own->color), DecodeSrgb(tint.color), texel);
  }
  *own = tint;
}

}  // namespace kiln
