#include "render/pixel/regions.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"
#include "image/oklab.h"
#include "render/geometry/sampling.h"

namespace kiln::pixel {
namespace {

constexpr int kMostRegions = 12;
// Chroma counts for much more than lightness, so that a painted gradient stays one region. Rarity counts for
// little, or eyes and badges would be merged away.
constexpr MergeRule kRegionRule{.chroma_weight = 4, .least_distance = 0.22F, .rarity_exponent = 0.25F};
// Anything that emits more than this is drawn as a glow.
constexpr float kLeastGlow = 0.25F;

glm::vec4 PlaceOf(const UnlitColor& unlit) { return {ToOklab(unlit.color), unlit.glows ? 1 : 0}; }

Swatch SwatchAt(const SurfaceSample& sample, float weight) {
  const Material& material = sample.material;
  const glm::vec4 base = sample.BaseColor();
  glm::vec3 emission =
      material.emissive * material.emissive_strength * DecodeSrgb(sample.Texel(kEmissiveMap));
  if (material.unlit) emission *= glm::vec3(base);
  const bool is_hole = base.a < material.alpha_cutoff.value_or(0) || base.a == 0;
  return {PlaceOf({base, emission}), is_hole && material.Cutoff() ? 0 : weight,
          material.metallic * ShareOf(sample.Texel(kMetalRoughMap).b)};
}

}  // namespace

UnlitColor::UnlitColor(const glm::vec3& albedo, const glm::vec3& emission) {
  const float strength = std::max({emission.r, emission.g, emission.b});
  // What glows in its own colours, as an unlit material does, must not part into bright and dark regions.
  const float gain = strength / std::max({albedo.r, albedo.g, albedo.b, 1e-6F});
  const bool is_own_color = glm::distance(emission, gain * albedo) < 0.05F * strength;
  glows = (is_own_color ? gain : strength) > kLeastGlow;
  glm::vec3 shown = albedo;
  if (is_own_color && gain > 1) shown = emission / std::max(strength, 1.0F);
  if (!is_own_color && glows) shown = glm::mix(albedo, emission / strength, std::min(2 * strength, 1.0F));
  color = EncodeSrgb(shown);
}

std::vector<Region> FindRegions(std::span<const Surface> surfaces) {
  std::vector<Swatch> loose;
  std::vector<std::pair<std::vector<Rgba>, std::vector<Swatch>>> by_ramp;
  ForEachSample(surfaces, [&](const SurfaceSample& sample, float share) {
    const std::vector<Rgba>& ramp = sample.material.ramp;
    auto pinned = std::ranges::find_if(by_ramp, [&](const auto& each) { return each.first == ramp; });
    if (pinned == by_ramp.end() && !ramp.empty()) pinned = by_ramp.insert(pinned, {ramp, {}});
    (ramp.empty() ? loose : pinned->second).push_back(SwatchAt(sample, share));
  });
  std::vector<Region> regions;
  for (const Swatch& swatch : MergeSwatches(loose, kMostRegions, kRegionRule)) regions.push_back({swatch});
  for (const auto& [ramp, swatches] : by_ramp) {
    for (const Swatch& swatch : MergeSwatches(swatches, 1, {})) regions.push_back({swatch, ramp});
  }
  if (regions.empty()) regions.push_back({{{0.5F, 0, 0, 0}, 1}});
  return regions;
}

Region RegionOfColors(std::span<const Rgba> colors) {
  // It weighs about as much as a figure's clothes.
  Region region{{{ToOklab(colors[colors.size() / 2]), 0}, 0.25F}};
  if (colors.size() > 1) region.pinned.assign(colors.begin(), colors.end());
  return region;
}

std::vector<Region> RegionsBeyond(std::vector<Region> regions, std::span<const Region> known) {
  // A region is the mean of its colours, which lie about half the least distance from it.
  constexpr float kNear = kRegionRule.least_distance / 2;
  std::erase_if(regions, [&](const Region& region) {
    return std::ranges::any_of(known, [&](const Region& other) {
      return other.pinned == region.pinned &&
             (!region.pinned.empty() ||
              kRegionRule.SquaredDistance(region.color, other.color) < kNear * kNear);
    });
  });
  return regions;
}

RegionFinder::Match RegionFinder::Search(UnlitColor unlit) const {
  // The middle of the cell stands for all of it, so the order in which colours are met does not matter.
  for (uint8_t* level : {&unlit.color.r, &unlit.color.g, &unlit.color.b}) *level = (*level & ~7) | 4;
  const glm::vec4 place = PlaceOf(unlit);
  const auto nearest = std::ranges::min_element(regions_, {}, [&](const Region& region) {
    return region.pinned.empty() ? kRegionRule.SquaredDistance(region.color, place) : INFINITY;
  });
  return {static_cast<int>(nearest - regions_.begin()), place.x};
}

}  // namespace kiln::pixel
