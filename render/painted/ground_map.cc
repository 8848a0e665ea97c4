#include "render/painted/ground_map.h"

#include <glm/trigonometric.hpp>

#include <numbers>

#include "base/numbers.h"
#include "base/parallel.h"
#include "image/color.h"
#include "image/mipmaps.h"
#include "image/resample.h"
#include "render/painted/region.h"

namespace kiln::painted {
namespace {

// Masks and occlusion change slowly, so each is worked out once for a square of this many texels a side.
constexpr int kMaskStep = 4;
constexpr int kOcclusionStep = 8;
constexpr Rgba kBareGround = {122, 150, 92, 255};
// Ground that sees no sky is multiplied by this.
constexpr glm::vec3 kDeepShade(0.05, 0.08, 0.24);

class Baker {
 public:
  Baker(const Town& town, const Heights& heights)
      : town_(town),
        terrain_(town.terrain),
        heights_(heights),
        texel_(terrain_.size / glm::dvec2(terrain_.map_size)),
        map_(terrain_.map_size.x, terrain_.map_size.y, kBareGround) {}

  void Lay(const GroundLayer& layer, uint32_t salt) {
    const auto [low, high] = BoundsOf(layer.region);
    const auto texel_at = [&](const glm::dvec2& place) {
      return glm::ivec2(
          glm::clamp((place - terrain_.corner) / texel_, glm::dvec2(0), glm::dvec2(terrain_.map_size)));
    };
    const glm::ivec2 first = texel_at(low - layer.blur - texel_);
    const Rect area = Rect::At(first, texel_at(high + layer.blur + texel_) - first);
    const Grid<float> depths =
        CoarseGrid(area, kMaskStep, [&](const glm::dvec2& place) { return DepthWithin(layer, place, salt); });
    const Image tile = TileOf(layer);
    const auto blur = static_cast<float>(std::max(layer.blur, texel_.x / 2));
    const glm::vec3 tint = DecodeLinear(layer.color);
    ForEachTexel(area, depths, kMaskStep, [&](int x, int y, float depth) {
      if (depth <= -blur) return;
      const glm::vec4 paint =
          Bilinear<Edges::kWrap>(tile, PlaceInTile(layer, x, y) * (tile.width / layer.repeat)) / 255.0F;
      const float share = glm::smoothstep(-blur, blur, depth) * paint.a * static_cast<float>(layer.opacity);
      map_.at(x, y) = EncodeLinear(glm::mix(DecodeLinear(map_.at(x, y)), glm::vec3(paint) * tint, share));
    });
  }

  void Occlude() {
    if (terrain_.occlusion == 0 || heights_.lowest() == heights_.highest()) return;
    const Rect all{0, 0, map_.width, map_.height};
    const Grid<float> hidden =
        CoarseGrid(all, kOcclusionStep, [&](const glm::dvec2& place) { return HiddenSky(place); });
    ForEachTexel(all, hidden, kOcclusionStep, [&](int x, int y, float share) {
      const glm::vec3 shade =
          glm::mix(glm::vec3(1), kDeepShade, share * static_cast<float>(terrain_.occlusion));
      map_.at(x, y) = EncodeLinear(DecodeLinear(map_.at(x, y)) * shade);
    });
  }

  Image Take() { return std::move(map_); }

 private:
  // Samples `value_at` once for each square of `step` texels a side.
  template <typename Function>
  Grid<float> CoarseGrid(const Rect& area, int step, const Function& value_at) const {
    Grid<float> values(CeilDivide(area.width, step), CeilDivide(area.height, step));
    ParallelFor(values.height, [&](int y) {
      for (int x = 0; x < values.width; ++x) {
        const glm::dvec2 middle = glm::dvec2(area.corner()) + (glm::dvec2(x, y) + 0.5) * (1.0 * step);
        values.at(x, y) = static_cast<float>(value_at(terrain_.corner + middle * texel_));
      }
    });
    return values;
  }

  // Calls `visit(x, y, value)` for each texel, with a value that is interpolated from a CoarseGrid.
  template <typename Function>
  static void ForEachTexel(const Rect& area, const Grid<float>& values, int step, const Function& visit) {
    ParallelFor(area.height, [&](int y) {
      for (int x = 0; x < area.width; ++x)
        visit(area.x + x, area.y + y,
              Bilinear<Edges::kClamp>(values, (glm::vec2(x, y) + 0.5F) / static_cast<float>(step)));
    });
  }

  // Returns roughly how many metres inside the layer's mask a place is.
  double DepthWithin(const GroundLayer& layer, const glm::dvec2& place, uint32_t salt) const {
    // Far from any edge the depth is of no interest, and a vast one would swamp its neighbours.
    double depth = std::min(-DistanceTo(layer.region, place), layer.blur + 10);
    if (layer.cover < 1) {
      // Nearly all of the noise is within 0.7 of zero.
      const double least = std::lerp(0.7, -0.7, layer.cover);
      depth = std::min(depth, (NoiseAt(place / layer.across, salt) - least) * layer.across);
    }
    if (layer.steeper_than) {
      constexpr double kMetresPerDegree = 0.06;
      const auto rise = [&](glm::dvec2 way) { return heights_.At(place + way) - heights_.At(place - way); };
      const double slope = glm::degrees(std::atan(std::hypot(rise({0.5, 0}), rise({0, 0.5}))));
      depth = std::min(depth, (slope - *layer.steeper_than) * kMetresPerDegree);
    }
    return depth;
  }

  // Returns the fraction of the sky that the horizon hides, weighted as for level ground.
  double HiddenSky(const glm::dvec2& place) const {
    constexpr int kWays = 8;
    const double height = heights_.At(place);
    double hidden = 0;
    for (int i = 0; i < kWays; ++i) {
      const double angle = 2 * std::numbers::pi * (i + 0.5) / kWays;
      const glm::dvec2 way(std::cos(angle), std::sin(angle));
      double slope = 0;
      for (const double distance : {0.7, 1.5, 3.0, 5.5, 9.0, 14.0})
        slope = std::max(slope, (heights_.At(place + way * distance) - height) / distance);
      hidden += slope * slope / (1 + slope * slope);
    }
    // A ravine is open along its length, and should still look deep.
    return std::min(1.5 * hidden / kWays, 1.0);
  }

  // Returns the layer's tile, at the mipmap level nearest to the map's texel density.
  Image TileOf(const GroundLayer& layer) const {
    if (layer.tile == kNoPicture) return {1, 1, {255, 255, 255, 255}};
    std::vector<Image> levels = BuildMipmaps(*town_.pictures[layer.tile], TextureUse::kCutOut);
    size_t level = 0;
    while (level + 1 < levels.size() && levels[level].width > 1.7 * layer.repeat / texel_.x) ++level;
    return std::move(levels[level]);
  }

  // Returns a texel's position in the tiling, in metres. On a slope, rows follow the height, as strata do.
  glm::dvec2 PlaceInTile(const GroundLayer& layer, int x, int y) const {
    const glm::dvec2 place = terrain_.corner + (glm::dvec2(x, y) + 0.5) * texel_;
    return layer.steeper_than ? glm::dvec2(place.x + place.y / 2, -heights_.At(place)) : place;
  }

  const Town& town_;
  const Terrain& terrain_;
  const Heights& heights_;
  glm::dvec2 texel_;
  Image map_;
};

}  // namespace

absl::StatusOr<Image> BakeGroundMap(const Town& town, const Heights& heights,
                                    const ProgressCallback& on_progress) {
  Baker baker(town, heights);
  const std::vector<GroundLayer>& layers = town.terrain.layers;
  for (size_t i = 0; i < layers.size(); ++i) {
    KILN_RETURN_IF_ERROR(on_progress(static_cast<double>(i) / static_cast<double>(layers.size())));
    baker.Lay(layers[i], 10 + i);
  }
  baker.Occlude();
  return baker.Take();
}

}  // namespace kiln::painted
