// Clusters colours by how they look. Quantize, in image/palette.h, instead keeps the most pixels of a
// finished picture close to their colour, and would give up a rare one first.
#pragma once

#include <glm/vec4.hpp>

#include <span>
#include <vector>

namespace kiln::pixel {

// A colour, and how much it matters.
struct Swatch {
  // Oklab, and then 1 if it glows.
  glm::vec4 color{0};
  float weight = 0;
  // The share of it that is metal.
  float metal = 0;
  // The variance of the lightnesses that were merged into it.
  float variance = 0;
  // The sum of the squared weights of the distinct colours that were merged into it.
  float squared_weights = 0;
};

// Says which swatches to merge first, and when to stop.
struct MergeRule {
  float SquaredDistance(const glm::vec4& a, const glm::vec4& b) const;

  // How much more a difference of chroma counts than one of lightness.
  float chroma_weight = 1;
  // Swatches that are closer than this are always merged.
  float least_distance = 0;
  // How readily a rare swatch is given up: from 0 for no sooner than any other, to 1 as in Ward's method.
  float rarity_exponent = 1;
};

// Merges the closest pairs until at most `most` are left. The result is sorted by weight, heaviest first.
std::vector<Swatch> MergeSwatches(std::span<const Swatch> swatches, int most, const MergeRule& rule);

}  // namespace kiln::pixel
