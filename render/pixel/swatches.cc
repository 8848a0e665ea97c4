#include "render/pixel/swatches.h"

#include <absl/container/flat_hash_map.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace kiln::pixel {
namespace {

void Absorb(const Swatch& other, Swatch& swatch) {
  swatch.weight += other.weight;
  swatch.squared_weights += other.squared_weights;
  const float share = other.weight / swatch.weight;
  const float apart = other.color.x - swatch.color.x;
  swatch.variance = glm::mix(swatch.variance, other.variance, share) + share * (1 - share) * apart * apart;
  swatch.color = glm::mix(swatch.color, other.color, share);
  swatch.metal = glm::mix(swatch.metal, other.metal, share);
}

// Merges the swatches that share a cell of a fine grid, since merging by pairs takes quadratic time.
std::vector<Swatch> Binned(std::span<const Swatch> swatches) {
  constexpr glm::vec4 kCellsPerUnit(32, 64, 64, 1);
  std::vector<Swatch> bins;
  absl::flat_hash_map<std::tuple<int, int, int, int>, size_t> places;
  for (const Swatch& swatch : swatches) {
    if (!(swatch.weight > 0)) continue;
    const glm::ivec4 cell(glm::round(swatch.color * kCellsPerUnit));
    const auto [place, is_new] = places.try_emplace({cell.x, cell.y, cell.z, cell.w}, bins.size());
    is_new ? bins.push_back(swatch) : Absorb(swatch, bins[place->second]);
  }
  for (Swatch& bin : bins) bin.squared_weights = bin.weight * bin.weight;
  return bins;
}

// Merges the cheapest pair for as long as `goes_on` accepts its cost. A swatch that is gone has no weight.
void MergePairs(std::vector<Swatch>& swatches, const auto& cost_of, const auto& goes_on) {
  struct Partner {
    float cost = INFINITY;
    size_t index = 0;
  };
  std::vector<Partner> partners(swatches.size());
  const auto find_partner = [&](size_t i) {
    partners[i] = {};
    for (size_t j = 0; j < swatches.size() && swatches[i].weight > 0; ++j) {
      if (j == i || swatches[j].weight == 0) continue;
      if (const float cost = cost_of(swatches[i], swatches[j]); cost < partners[i].cost)
        partners[i] = {cost, j};
    }
  };
  for (size_t i = 0; i < swatches.size(); ++i) find_partner(i);
  for (size_t left = swatches.size(); left > 1; --left) {
    const size_t kept = std::ranges::min_element(partners, {}, &Partner::cost) - partners.begin();
    const auto [cost, gone] = partners[kept];
    if (!goes_on(cost, left)) break;
    Absorb(std::exchange(swatches[gone], {}), swatches[kept]);
    for (size_t i = 0; i < swatches.size(); ++i) {
      if (i == gone || partners[i].index == gone || partners[i].index == kept) find_partner(i);
    }
  }
  std::erase_if(swatches, [](const Swatch& swatch) { return swatch.weight == 0; });
}

}  // namespace

float MergeRule::SquaredDistance(const glm::vec4& a, const glm::vec4& b) const {
  const glm::vec4 difference = (a - b) * glm::vec4(1, chroma_weight, chroma_weight, 1);
  return glm::dot(difference, difference);
}

std::vector<Swatch> MergeSwatches(std::span<const Swatch> swatches, int most, const MergeRule& rule) {
  std::vector<Swatch> merged = Binned(swatches);
  const auto distance = [&](const Swatch& a, const Swatch& b) {
    return rule.SquaredDistance(a.color, b.color);
  };
  const auto loss = [&](const Swatch& a, const Swatch& b) {
    return distance(a, b) * std::pow(a.weight * b.weight / (a.weight + b.weight), rule.rarity_exponent);
  };
  MergePairs(merged, distance, [&](float cost, size_t) { return std::sqrt(cost) < rule.least_distance; });
  MergePairs(merged, loss, [&](float, size_t left) { return std::cmp_greater(left, most); });
  std::ranges::stable_sort(merged, std::greater(), &Swatch::weight);
  return merged;
}

}  // namespace kiln::pixel
