#include "render/painted/shadows.h"

#include <cmath>
#include <span>

#include "base/parallel.h"
#include "image/blit.h"
#include "image/blur.h"
#include "image/color.h"
#include "image/resample.h"
#include "render/geometry/box.h"
#include "render/painted/raster.h"

namespace kiln::painted {
namespace {

constexpr double kTexelsPerMetre = 16;
// A caster must be this far above the ground.
constexpr double kClearance = 0.02;
constexpr double kMostCasterTexels = 4096.0 * 4096;

glm::ivec2 MapSize(const Terrain& terrain) {
  return glm::min(glm::ivec2(glm::ceil(terrain.size * kTexelsPerMetre)), terrain.map_size);
}

class ShadowCaster {
 public:
  ShadowCaster(std::span<const Piece* const> pieces, const Set& set)
      : heights_(set.heights),
        terrain_(set.town.terrain),
        texel_(terrain_.size / glm::dvec2(MapSize(terrain_))),
        slant_(glm::dvec2(set.town.sun->from.x, set.town.sun->from.z) / set.town.sun->from.y),
        blur_(static_cast<int>(std::lround(set.town.sun->softness / texel_.x / 2))) {
    Box2 box;
    for (const Piece* piece : pieces) {
      for (const glm::vec3& position : piece->positions) box.Include(AlongSun(position));
    }
    // The ground's own height moves a shadow this far.
    const glm::dvec2 least = glm::min(slant_ * heights_.lowest(), slant_ * heights_.highest()) / texel_;
    const glm::dvec2 most = glm::max(slant_ * heights_.lowest(), slant_ * heights_.highest()) / texel_;
    const glm::dvec2 size = MapSize(terrain_);
    corner_ = glm::floor(glm::max(box.low, -most));
    const glm::dvec2 span = glm::ceil(glm::min(box.high, size - least)) - corner_;
    if (!(span.x > 0 && span.y > 0)) return;
    scale_ = std::min(std::sqrt(kMostCasterTexels / (span.x * span.y)), 1.0);
    const glm::ivec2 first = glm::clamp(corner_ + least - 2.0 * blur_ - 1.0, glm::dvec2(0), size);
    const glm::ivec2 last = glm::clamp(corner_ + span + most + 2.0 * blur_ + 2.0, glm::dvec2(0), size);
    area_ = Rect::At(first, last - first);
    tops_ =
        Grid<float>(static_cast<int>(span.x * scale_) + 1, static_cast<int>(span.y * scale_) + 1, -INFINITY);
    for (const Piece* piece : pieces) Add(*piece);
  }

  ShadowPatch Cast() const {
    ShadowPatch patch{area_.corner(), Gray8Image(area_.size())};
    ParallelFor(area_.height, [&](int y) {
      for (int x = 0; x < area_.width; ++x) {
        const glm::dvec2 place = terrain_.corner + (glm::dvec2(area_.x + x, area_.y + y) + 0.5) * texel_;
        const double height = heights_.At(place);
        const glm::ivec2 ray = glm::floor((AlongSun({place.x, height, place.y}) - corner_) * scale_);
        if (tops_.Contains(ray) && tops_.at(ray) > height + kClearance) patch.levels.at(x, y) = 255;
      }
    });
    patch.levels = Blurred(std::move(patch.levels), blur_);
    return patch;
  }

 private:
  // Returns where the sun's ray through a point meets height 0, in the map's texels.
  glm::dvec2 AlongSun(const glm::dvec3& point) const {
    return (glm::dvec2(point.x, point.z) - slant_ * point.y - terrain_.corner) / texel_;
  }

  void Add(const Piece& piece) {
    Rasterize(
        piece, tops_.size(),
        [&](const glm::vec3& point) { return glm::dvec3((AlongSun(point) - corner_) * scale_, point.y); },
        [&](const Fragment& fragment) {
          float& top = tops_.at(fragment.x, fragment.y);
          if (fragment.depth > top && IsPainted(piece, fragment.uv)) top = static_cast<float>(fragment.depth);
        });
  }

  const Heights& heights_;
  const Terrain& terrain_;
  glm::dvec2 texel_;
  glm::dvec2 slant_;
  int blur_;
  // The greatest height of any paint on each of the sun's rays.
  Grid<float> tops_;
  glm::dvec2 corner_;
  double scale_ = 1;
  Rect area_;
};

}  // namespace

Gray8Image StillShadows(const Set& set) {
  Gray8Image shadows(MapSize(set.town.terrain));
  if (!set.town.sun) return shadows;
  std::vector<const Piece*> pieces;
  for (size_t i = 0; i < set.proxies.size(); ++i) {
    if (set.town.structures[i].casts_shadow) pieces.push_back(&set.proxies[i].piece);
  }
  const ShadowPatch patch = ShadowCaster(pieces, set).Cast();
  Paste(patch.levels, shadows, patch.corner.x, patch.corner.y);
  return shadows;
}

ShadowPatch ShadowOf(const Piece& piece, const Set& set) {
  return set.town.sun ? ShadowCaster(std::array{&piece}, set).Cast() : ShadowPatch();
}

void DarkenGround(Image& ground, const Gray8Image& shadows, const Sun& sun) {
  const glm::vec2 scale = glm::vec2(shadows.size()) / glm::vec2(ground.size());
  ParallelFor(ground.height, [&](int y) {
    for (int x = 0; x < ground.width; ++x) {
      const glm::vec2 place = (glm::vec2(x, y) + 0.5F) * scale;
      const float share = Bilinear<Edges::kClamp>(shadows, place) / 255;
      if (share == 0) continue;
      ground.at(x, y) = EncodeLinear(DecodeLinear(ground.at(x, y)) *
                                     glm::mix(glm::vec3(1), DecodeLinear(sun.shadow), share));
    }
  });
}

}  // namespace kiln::painted
