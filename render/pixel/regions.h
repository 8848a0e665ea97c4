// Colours are chosen before lighting. A region is all of a model that an artist would paint with one ramp,
// such as its skin or its steel, however its materials and pictures divide that.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "render/geometry/surface.h"
#include "render/pixel/swatches.h"

namespace kiln::pixel {

struct Region : Swatch {
  bool glows() const { return color.w > 0.5F; }
  // Returns whether it was painted in a few flat colours, and not in a gradient.
  bool IsFlatPainted() const { return weight * weight < 4.5F * squared_weights; }
  // A small pale region is most often a face, which deep shade or a line would spoil.
  bool IsLikeSkin() const { return weight < 0.2F && color.x > 0.72F; }
  // A grey that is neither dark nor white is most often steel, whatever its material says.
  bool IsLikeSteel() const {
    return std::hypot(color.y, color.z) < 0.03F && color.x > 0.45F && color.x < 0.8F;
  }

  // If not empty, the region is the materials that pin this ramp.
  std::vector<Rgba> pinned;
};

// A region that is less light than this, in Oklab, is dark enough to be an eye.
inline constexpr float kDarkRegion = 0.38F;

// Returns at least one region. Their weights are shares of the surfaces' area. Pinned ones come last.
std::vector<Region> FindRegions(std::span<const Surface> surfaces);

// Returns a region of one colour or, if there are several, one that pins them as its ramp.
Region RegionOfColors(std::span<const Rgba> colors);

// Returns those of `regions` that are unlike all the `known` ones.
std::vector<Region> RegionsBeyond(std::vector<Region> regions, std::span<const Region> known);

// The colour by which a point is sorted into a region: its albedo, or its emission if that is strong.
struct UnlitColor {
  // Both are linear, and the emission includes its strength.
  UnlitColor(const glm::vec3& albedo, const glm::vec3& emission);

  Rgba color;
  bool glows;
};

// Sorts colours into the regions that are not pinned. It keeps its answers, so it belongs to one thread.
class RegionFinder {
 public:
  struct Match {
    int region = -1;
    // The colour's own lightness, in Oklab.
    float lightness = 0;
  };

  // The regions must outlive it.
  explicit RegionFinder(std::span<const Region> regions) : regions_(regions) {}

  // It is inline because it runs for every subsample.
  const Match& Find(const UnlitColor& unlit) const {
    const Rgba color = unlit.color;
    Match& match =
        known_[(unlit.glows ? 1 << 15 : 0) | color.r >> 3 << 10 | color.g >> 3 << 5 | color.b >> 3];
    if (match.region < 0) match = Search(unlit);
    return match;
  }

 private:
  Match Search(UnlitColor unlit) const;

  std::span<const Region> regions_;
  // By whether a colour glows, and the top five bits of its channels.
  mutable std::vector<Match> known_ = std::vector<Match>(1 << 16);
};

}  // namespace kiln::pixel
