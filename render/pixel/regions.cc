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
// A picture is sampled about this often over a whole model.
constexpr float kSamples = 4000;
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

float AreaOf(const Part& part, size_t first) {
  const auto corner = [&](int i) { return part.positions[part.indices[first + i]]; };
  return glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
}

// Appends swatches whose weights are shares of `total_area`. Every triangle gives at least one.
void SamplePart(const Part& part, const Material& material, float total_area, std::vector<Swatch>& swatches) {
  // These steps spread points evenly. Roberts, "The unreasonable effectiveness of quasirandom sequences".
  constexpr glm::vec2 kSteps(0.7548777F, 0.5698403F);
  for (size_t first = 0; first < part.indices.size(); first += 3) {
    const float share = AreaOf(part, first) / total_area;
    const int count = share > 0 ? 1 + static_cast<int>(share * kSamples) : 0;
    for (int i = 0; i < count; ++i) {
      glm::vec2 place = glm::fract(1.0F / 3 + kSteps * static_cast<float>(i));
      if (place.x + place.y > 1) place = 1.0F - place;
      swatches.push_back(SwatchAt({part, material, first, {place, 1 - place.x - place.y}}, share / count));
    }
  }
}

}  // namespace

UnlitColor::UnlitColor(const glm::vec3& albedo, const glm::vec3& emission) {
  const float strength = std::max({emission.r, emission.g, emission.b});
  glows = strength > kLeastGlow;
  color = EncodeSrgb(glows ? glm::mix(albedo, emission / strength, std::min(2 * strength, 1.0F)) : albedo);
}

std::vector<Region> FindRegions(std::span<const Surface> surfaces) {
  float total_area = 0;
  for (const Surface& surface : surfaces) {
    for (const Part& part : surface.parts) {
      for (size_t first = 0; first < part.indices.size(); first += 3) total_area += AreaOf(part, first);
    }
  }
  std::vector<Swatch> loose;
  std::vector<std::pair<std::vector<Rgba>, std::vector<Swatch>>> by_ramp;
  for (const Surface& surface : surfaces) {
    for (const Part& part : surface.parts) {
      const Material& material = surface.materials[part.material];
      auto pinned = std::ranges::find(by_ramp, material.ramp, [](const auto& each) { return each.first; });
      if (pinned == by_ramp.end() && !material.ramp.empty())
        pinned = by_ramp.insert(pinned, {material.ramp, {}});
      SamplePart(part, material, total_area, material.ramp.empty() ? loose : pinned->second);
    }
  }
  std::vector<Region> regions;
  for (const Swatch& swatch : MergeSwatches(loose, kMostRegions, kRegionRule)) regions.push_back({swatch});
  for (const auto& [ramp, swatches] : by_ramp) {
    for (const Swatch& swatch : MergeSwatches(swatches, 1, {})) regions.push_back({swatch, ramp});
  }
  if (regions.empty()) regions.push_back({{{0.5F, 0, 0, 0}, 1}});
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
