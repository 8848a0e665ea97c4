// Light and shade, and their bands.
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "image/color.h"
#include "render/pixel/stages.h"

namespace kiln::pixel {
namespace {

// The base tone lies between these cosines to the light.
constexpr float kShadeBegins = 0.15F;
constexpr float kLightBegins = 0.76F;
// The shade of the side that is furthest from the light, and of a cast shadow.
constexpr float kFarSide = -1.35F;
constexpr float kCastShadow = -0.9F;
// How much of the lightness that is painted on the model shows, and how dark the deepest crease gets.
constexpr float kDetailShown = 0.55F;
constexpr float kCreaseShade = 1.3F;
// Metal has this much more contrast, and glints where its normal is this near to the mirror's.
constexpr float kMetalContrast = 1.3F;
// A grey region glints too, if it is no rougher than this.
constexpr float kSteelRoughness = 0.55F;
constexpr float kGlintCosine = 0.985F;
// A face takes only this much of its shade.
constexpr float kSkinShade = 0.55F;

bool IsMetal(const Cell& cell) { return cell.texel.material.r >= 128; }

float DirectShade(float cosine) {
  if (cosine < kShadeBegins) return glm::mix(-0.5F, kFarSide, std::min((kShadeBegins - cosine) / 0.8F, 1.0F));
  return (cosine - kShadeBegins) / (kLightBegins - kShadeBegins) - 0.5F;
}

// Returns how much of the sky the cells nearby hide, from 0 to 1.
float Occlusion(const Canvas& canvas, glm::ivec2 place) {
  // Something that is more texels away than this passes in front, and makes no crease.
  constexpr float kReach = 7;
  constexpr float kLeastSine = 0.3F;
  const Cell& cell = canvas.at(place);
  float hidden = 0;
  for (const glm::ivec2 step : kAround) {
    const Cell& other = canvas.at(place + 2 * step);
    const glm::vec3 way = other.point - cell.point;
    const float distance = glm::length(way);
    if (other.coverage == 0 || distance > kReach || distance == 0) continue;
    hidden += std::max(glm::dot(way, cell.normal) / distance - kLeastSine, 0.0F);
  }
  return std::min(hidden / 2.5F, 1.0F);
}

// Returns whether two neighbours are of one stretch of surface, within which a band may grow or shrink.
bool AreAlike(const Cell& a, const Cell& b) {
  constexpr float kMostDepth = 2.5F;
  return b.is_solid && a.vote.region == b.vote.region && std::abs(a.depth - b.depth) < kMostDepth;
}

// Returns how much of a region's painted lightness to show, which is `usual` for a gradient. Flat colours,
// such as a crate's planks, are pulled apart until they fall in different bands. So is the texture of ground,
// which has little form to shade.
float DetailGain(const Region& region, bool is_ground, float usual) {
  constexpr float kWantedSpread = 0.45F * kStepLightness;
  const float most = is_ground ? 3 : region.IsFlatPainted() ? 1.6F : usual;
  return std::clamp(kWantedSpread / std::sqrt(region.variance + 1e-9F), usual, most);
}

void ShadeCell(const Lighting& lighting, const Region& region, glm::ivec2 place, Canvas& canvas) {
  Cell& cell = canvas.at(place);
  cell.shade = DetailGain(region, lighting.is_ground, kDetailShown) * cell.vote.detail;
  if (region.glows()) return;
  const float cosine = glm::dot(cell.normal, lighting.to_light);
  const float direct = DirectShade(cosine) - (lighting.is_ground ? DirectShade(lighting.to_light.z) : 0);
  // The side that is turned away is shaded already, and the map's coarse edge would only fray its band.
  const float visibility = cosine < kShadeBegins ? 1 : lighting.shadows.Visibility(cell.point, cell.normal);
  const float light = glm::mix(std::min(direct, kCastShadow), direct, visibility);
  cell.shade += light * (IsMetal(cell) ? kMetalContrast : 1) - kCreaseShade * Occlusion(canvas, place);
  if (region.IsLikeSkin()) cell.shade = std::max(kSkinShade * cell.shade, -1.0F);
  if (cell.is_feature && region.color.x < kDarkRegion) cell.shade = std::min(cell.shade, -1.0F);
  const bool shines =
      IsMetal(cell) || (region.IsLikeSteel() && ShareOf(cell.texel.material.g) < kSteelRoughness);
  const glm::vec3 mirror = glm::normalize(lighting.to_light + lighting.to_viewer);
  cell.glints =
      shines && !cell.is_feature && visibility > 0.5F && glm::dot(cell.normal, mirror) > kGlintCosine;
}

// Gives each small patch of a region one shade. Bands in so few cells would be noise.
void FlattenSmallPatches(Canvas& canvas) {
  constexpr size_t kLargestFlat = 8;
  const auto region_of = [](const Cell& cell) { return cell.vote.region; };
  ForEachIsland(canvas, region_of, [&](std::span<const glm::ivec2> island) {
    if (island.size() > kLargestFlat) return;
    float sum = 0;
    for (const glm::ivec2 place : island) sum += canvas.at(place).shade;
    for (const glm::ivec2 place : island) canvas.at(place).shade = sum / static_cast<float>(island.size());
  });
}

// Gives each speck of a band, of one or two cells, the band that is commonest around it in its region.
void MergeSpecksOfBands(Canvas& canvas) {
  const auto band_of = [](const Cell& cell) { return cell.vote.region * (kMostBands + 1) + cell.tone; };
  ForEachIsland(canvas, band_of, [&](std::span<const glm::ivec2> island) {
    if (island.size() > 2) return;
    const Cell speck = canvas.at(island[0]);
    std::array<int, kMostBands + 1> counts{};
    for (const glm::ivec2 place : island) {
      for (const glm::ivec2 step : kAround) {
        const Cell& other = canvas.at(place + step);
        if (other.is_solid && other.vote.region == speck.vote.region && other.tone != speck.tone)
          ++counts[other.tone];
      }
    }
    const auto commonest = std::ranges::max_element(counts);
    for (size_t i = 0; i < island.size() && *commonest > 0; ++i)
      canvas.at(island[i]).tone = static_cast<int>(commonest - counts.begin());
  });
}

// Blurs the shade within each surface, so that the bands' edges are clean curves.
void SmoothShade(Canvas& canvas) {
  constexpr float kLeastCosine = 0.8F;
  constexpr float kMostDetail = 0.7F;
  const Grid<float> before = Transformed(canvas, [](const Cell& cell) { return cell.shade; });
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (!cell.is_solid) return;
    glm::vec2 sum(2 * cell.shade, 2);
    for (const glm::ivec2 step : kAround) {
      const Cell& other = canvas.at(place + step);
      if (AreAlike(cell, other) && glm::dot(cell.normal, other.normal) > kLeastCosine &&
          std::abs(cell.vote.detail - other.vote.detail) < kMostDetail)
        sum += glm::vec2(before.at(place + step), 1) * (step.x * step.y == 0 ? 1.0F : 0.6F);
    }
    cell.shade = sum.x / sum.y;
  });
}

int BandOf(float shade, Tones tones) {
  return std::clamp(tones.base() + static_cast<int>(std::floor(shade * tones.per_step() + 0.5F)),
                    Tones::kDarkest, tones.lightest());
}

// Gives a cell that juts out of its band, or is alone in it, the band of most of its neighbours.
void TidyBands(int Cell::*tone, Canvas& canvas) {
  const Grid<int> before = Transformed(canvas, [&](const Cell& cell) { return cell.*tone; });
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (!cell.is_solid) return;
    std::array<int, kMostBands + 1> counts{};
    for (const glm::ivec2 step : kAround) {
      if (AreAlike(cell, canvas.at(place + step)))
        counts[before.at(place + step)] += step.x * step.y == 0 ? 2 : 1;
    }
    const int commonest = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    const int own = counts[cell.*tone];
    // A mark that is two bands darker or lighter was meant.
    const bool is_slight = std::abs(commonest - cell.*tone) < 2;
    if (counts[commonest] > 0 && (own == 0 || (own <= 1 && is_slight && counts[commonest] >= 6)))
      cell.*tone = commonest;
  });
}

// Returns a threshold from -0.5 to 0.5. Bayer, "An optimum method for two-level rendition".
float DitherAt(glm::ivec2 place) {
  constexpr std::array<float, 4> kOrder = {0, 2, 3, 1};
  return (kOrder[(place.y & 1) * 2 + (place.x & 1)] + 0.5F) / 4 - 0.5F;
}

}  // namespace

void Shade(const Lighting& lighting, const Paints& paints, Canvas& canvas) {
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (cell.is_solid) ShadeCell(lighting, paints.regions[cell.vote.region], place, canvas);
  });
  if (lighting.is_ground) return;
  SmoothShade(canvas);
  FlattenSmallPatches(canvas);
}

void CutIntoBands(const Paints& paints, bool is_ground, glm::ivec2 origin, std::span<const Snap> snaps,
                  Canvas& canvas) {
  // Only this share of a band's width is dithered, at its edges.
  constexpr float kDitherWidth = 0.6F;
  // The albedo keeps only the boldest of the painted lights and darks.
  constexpr float kFlatDetail = 0.45F;
  const Tones tones = paints.style.tones;
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    const glm::ivec2 start = origin + (cell.bone < snaps.size() ? snaps[cell.bone].shift : glm::ivec2(0));
    const float dither = paints.style.dithers ? kDitherWidth * DitherAt(place - start) / tones.per_step() : 0;
    cell.tone = BandOf(cell.shade + dither, tones);
    if (!cell.is_solid) return;
    cell.flat_tone = BandOf(
        DetailGain(paints.regions[cell.vote.region], is_ground, kFlatDetail) * cell.vote.detail, tones);
  });
  if (!paints.style.dithers) TidyBands(&Cell::tone, canvas);
  if (!paints.style.dithers && !is_ground) MergeSpecksOfBands(canvas);
  TidyBands(&Cell::flat_tone, canvas);
  const auto glint_of = [](const Cell& cell) { return cell.glints ? 0 : -1; };
  ForEachIsland(canvas, glint_of, [&](std::span<const glm::ivec2> glint) {
    // A smaller one would read as a speck.
    const size_t least = IsMetal(canvas.at(glint[0])) ? 2 : 7;
    for (size_t i = 0; i < glint.size() && glint.size() >= least; ++i)
      canvas.at(glint[i]).tone = tones.glint();
  });
}

}  // namespace kiln::pixel
