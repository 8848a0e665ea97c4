#include "jobs/diff/sprite_maps.h"

#include <algorithm>
#include <array>

#include "image/color.h"

namespace kiln::diff {
namespace {

// A map, with white as 1. Heights and depths are measured by `unit`, which has the larger ranges of the two
// sides.
struct Map {
  const char* name;
  glm::vec4 (*read)(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit);
  bool is_ranged = false;
};

template <Rgba SpriteTexel::*kMember>
glm::vec4 ReadColor(const SpriteTexel& texel, const SpriteFacts& /*own*/, const SpriteFacts& /*unit*/) {
  const Rgba color = texel.*kMember;
  return SharesOf({color.r, color.g, color.b, texel.albedo.a});
}

template <uint16_t SpriteTexel::*kMember>
glm::vec4 ReadHeight(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit) {
  return {texel.*kMember / 65535.0 * own.height_range / unit.height_range, 0, 0, 1};
}

template <uint16_t SpriteTexel::*kMember>
glm::vec4 ReadDepth(const SpriteTexel& texel, const SpriteFacts& own, const SpriteFacts& unit) {
  if (unit.depth_range == 0 || !texel.covered()) return {};
  return {(texel.*kMember / 65535.0 - 0.5) * own.depth_range / unit.depth_range, 0, 0, 1};
}

glm::vec4 ReadMasks(const SpriteTexel& texel, const SpriteFacts& /*own*/, const SpriteFacts& /*unit*/) {
  return {static_cast<float>(texel.debris) / 255, texel.shadow, texel.is_behind_body, 1};
}

constexpr auto kMaps = std::to_array<Map>({
    {"albedo", ReadColor<&SpriteTexel::albedo>},
    {"lit", ReadColor<&SpriteTexel::lit>},
    {"normal", ReadColor<&SpriteTexel::normal>},
    {"material", ReadColor<&SpriteTexel::material>},
    {"emissive", ReadColor<&SpriteTexel::emissive>},
    {"tint", ReadColor<&SpriteTexel::tint>},
    {"height", ReadHeight<&SpriteTexel::height>, true},
    {"height_back", ReadHeight<&SpriteTexel::height_back>, true},
    {"depth", ReadDepth<&SpriteTexel::depth>, true},
    {"depth_back", ReadDepth<&SpriteTexel::depth_back>, true},
    {"debris, shadow or cut", ReadMasks},
});

// Compares one map of two sprites that have the same window.
ErrorMap CompareMap(const Map& map, const Sprite& a, const Sprite& b) {
  const SpriteFacts unit{.height_range = std::max(a.height_range, b.height_range),
                         .depth_range = std::max(a.depth_range, b.depth_range)};
  // Under another range, the same height is rounded to another of the 65,535 steps.
  const bool is_rescaled = map.is_ranged && !HasSameRanges(a, b);
  const float rounding = is_rescaled ? 2 * 255.0F / 65535 : 0;
  return GridOf(a.texels.size(), [&](int x, int y) {
    const SpriteTexel& first = a.texels.at(x, y);
    const SpriteTexel& second = b.texels.at(x, y);
    if (!first.covered() && !second.covered() && first.shadow == second.shadow) return 0.0F;
    const float error = ErrorOf(map.read(first, a, unit), map.read(second, b, unit), ClearColor::kIgnored);
    return error > rounding ? error : 0;
  });
}

}  // namespace

StepErrors CompareStep(const Sprite& a, const Sprite& b, const Rect& window,
                       const v1::DiffTolerance& tolerance) {
  const Sprite accepted = a.Reframed(window);
  const Sprite captured = b.Reframed(window);
  StepErrors found{ErrorMap(accepted.texels.size())};
  for (const Map& map : kMaps) {
    const ErrorMap errors = CompareMap(map, accepted, captured);
    if (IsTolerated(Summarize(errors), tolerance)) continue;
    if (found.map == nullptr) found.map = map.name;
    std::ranges::transform(found.texels.cells, errors.cells, found.texels.cells.begin(), std::ranges::max);
  }
  return found;
}

}  // namespace kiln::diff
