#include "render/bake/glass.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"
#include "render/geometry/sampling.h"

namespace kiln {
namespace {

// A triangle's alpha is sampled on a lattice with this many intervals along each edge.
constexpr int kAlphaIntervals = 4;

// Returns whether the part's alpha is low somewhere, but never so low as to make a hole.
bool IsFaintWithoutHoles(const Part& part, const Material& material) {
  bool is_faint = false;
  for (size_t first = 0; first < part.indices.size(); first += 3) {
    for (int i = 0; i <= kAlphaIntervals; ++i) {
      for (int j = 0; i + j <= kAlphaIntervals; ++j) {
        const glm::vec3 shares = glm::vec3(i, j, kAlphaIntervals - i - j) / float{kAlphaIntervals};
        const float alpha = SurfaceSample{part, material, first, shares}.BaseColor().a;
        if (alpha < kFaintestAlpha) return false;
        is_faint = is_faint || alpha < kGlassOpacity;
      }
    }
  }
  return is_faint;
}

bool IsWhollyCutAway(const Part& part, const Material& material, const Glazing& glazing) {
  if (!glazing.cutoff) return false;
  float alpha = material.base_color.a;
  if (!part.colors.empty()) alpha *= std::ranges::max(part.colors, {}, [](glm::vec4 c) { return c.a; }).a;
  const auto survives = [&](Rgba texel) { return alpha * ShareOf(texel.a) >= *glazing.cutoff; };
  const Image* picture = material.maps[kBaseMap].image.get();
  return picture == nullptr ? alpha < *glazing.cutoff : std::ranges::none_of(picture->cells, survives);
}

bool Transmits(const Material& material) {
  // Metal transmits nothing, but a picture may make any of it less metallic.
  const float least_metallic = material.maps[kMetalRoughMap].image ? 0 : material.metallic;
  return 1 - material.transmission * (1 - least_metallic) < kGlassOpacity;
}

template <typename Channels>
void ApplyFilter(const GlassFilter& filter, Channels& color) {
  for (int c = 0; c < 3; ++c) color[c] = uint32_t{color[c]} * filter[c] / UINT16_MAX;
}

}  // namespace

std::vector<Glazing> FindGlazing(const Surface& surface) {
  constexpr Glazing kBlendedGlass{.cutoff = kFaintestAlpha, .has_glass = true, .by_alpha = true};
  std::vector<Glazing> glazings;
  bool shows_nothing = true;
  for (const Part& part : surface.parts) {
    const Material& material = surface.materials[part.material];
    const bool is_glass = material.blends && !material.unlit && IsFaintWithoutHoles(part, material);
    glazings.push_back(is_glass ? kBlendedGlass : Glazing{material.Cutoff(), Transmits(material)});
    shows_nothing = shows_nothing && IsWhollyCutAway(part, material, glazings.back());
  }
  for (size_t i = 0; shows_nothing && i < glazings.size(); ++i) {
    if (surface.materials[surface.parts[i].material].blends) glazings[i] = kBlendedGlass;
  }
  return glazings;
}

void OverlayGlass(const Subsamples& glass, std::span<const GlassFilter> filters, Subsamples& solid) {
  const bool emits = !solid.emission.empty();
  for (size_t i = 0; i < solid.front.size(); ++i) {
    if (glass.front[i] <= solid.front[i]) continue;
    if (solid.front[i] == 0) {
      solid.front[i] = glass.front[i];
      solid.back[i] = glass.back[i];
      solid.surface[i] = glass.surface[i];
      if (!solid.tags.empty()) solid.tags[i] = glass.tags[i];
      if (emits) solid.emission[i] = glass.emission[i];
      // The filter includes this surface's own colour, which must not count twice.
      std::array<uint16_t, 3>& albedo = solid.surface[i].albedo;
      for (int c = 0; c < 3; ++c) albedo[c] = std::min(albedo[c], filters[i][c]);
      continue;
    }
    ApplyFilter(filters[i], solid.surface[i].albedo);
    if (!emits) continue;
    ApplyFilter(filters[i], solid.emission[i]);
    for (int c = 0; c < 3; ++c) {
      solid.emission[i][c] = std::min(solid.emission[i][c] + glass.emission[i][c], int{UINT16_MAX});
    }
  }
}

}  // namespace kiln
