#include "render/painted/heights.h"

#include <glm/common.hpp>

#include "base/parallel.h"
#include "render/painted/region.h"
#include "render/painted/rig.h"

namespace kiln::painted {
namespace {

double WeightOf(const Landform& form, const glm::dvec2& place) {
  return 1 - glm::smoothstep(0.0, std::max(form.edge, 1e-6), DistanceTo(form.region, place));
}

double HeightAt(const std::vector<Landform>& landforms, const glm::dvec2& place) {
  double height = 0;
  for (const Landform& form : landforms) {
    const double weight = WeightOf(form, place);
    if (weight == 0) continue;
    if (form.level) {
      const auto [low, high] = BoundsOf(form.region);
      height = glm::mix(height, *form.level + LiftFor(place.y - (low.y + high.y) / 2, form.tip), weight);
    }
    height += weight * (form.rise + form.bumps * NoiseAt(place / form.across, 2));
  }
  return height;
}

}  // namespace

Heights::Heights(const Terrain& terrain)
    : terrain_(terrain),
      step_(terrain.size / glm::dvec2(terrain.segments)),
      vertices_(terrain.segments.x + 1, terrain.segments.y + 1) {
  ParallelFor(vertices_.height, [&](int row) {
    for (int column = 0; column < vertices_.width; ++column)
      vertices_.at(column, row) = static_cast<float>(HeightAt(terrain.landforms, PlaceOf(column, row)));
  });
  lowest_ = std::ranges::min(vertices_.cells);
  highest_ = std::ranges::max(vertices_.cells);
}

double Heights::At(const glm::dvec2& place) const {
  const glm::dvec2 inside =
      glm::clamp((place - terrain_.corner) / step_, glm::dvec2(0), glm::dvec2(terrain_.segments));
  const glm::ivec2 cell = glm::min(glm::ivec2(inside), terrain_.segments - 1);
  const glm::dvec2 share = inside - glm::dvec2(cell);
  const double first = vertices_.at(cell);
  const double between =
      share.x > share.y ? vertices_.at(cell.x + 1, cell.y) : vertices_.at(cell.x, cell.y + 1);
  return first + (between - first) * std::max(share.x, share.y) +
         (vertices_.at(cell.x + 1, cell.y + 1) - between) * std::min(share.x, share.y);
}

double Heights::TipAt(const glm::dvec2& place) const {
  double tip = 0;
  for (const Landform& form : terrain_.landforms) {
    if (form.level) tip = glm::mix(tip, form.tip, WeightOf(form, place));
  }
  return tip;
}

}  // namespace kiln::painted
