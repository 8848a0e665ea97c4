#include "render/painted/region.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "image/noise.h"

namespace kiln::painted {
namespace {

constexpr double kFar = 1e9;

double SignedNoise(const glm::dvec2& place, uint32_t salt) { return 2 * ValueNoise(place, salt) - 1; }

double DistanceToPath(const std::vector<glm::dvec2>& points, const glm::dvec2& place) {
  double least = kFar;
  for (size_t i = 0; i < points.size(); ++i) {
    const glm::dvec2 step = points[std::min(i + 1, points.size() - 1)] - points[i];
    const double along = glm::dot(place - points[i], step) / std::max(glm::dot(step, step), 1e-12);
    const glm::dvec2 away = place - points[i] - step * std::clamp(along, 0.0, 1.0);
    least = std::min(least, glm::dot(away, away));
  }
  return std::sqrt(least);
}

double DistanceToRect(const glm::dvec2& low, const glm::dvec2& high, const glm::dvec2& place) {
  const glm::dvec2 beyond = glm::max(low - place, place - high);
  return glm::length(glm::max(beyond, 0.0)) + std::min(std::max(beyond.x, beyond.y), 0.0);
}

}  // namespace

double DistanceTo(const Region& region, const glm::dvec2& place) {
  if (region.kind == Region::kEverywhere) return -kFar;
  const double distance = region.kind == Region::kRect
                              ? DistanceToRect(region.points[0], region.points[1], place)
                              : DistanceToPath(region.points, place) - region.radius;
  return region.ragged > 0 ? distance + region.ragged * NoiseAt(place / (1 + 3 * region.ragged), 1)
                           : distance;
}

Box2 BoundsOf(const Region& region) {
  if (region.kind == Region::kEverywhere) return {glm::dvec2(-kFar), glm::dvec2(kFar)};
  Box2 box{glm::dvec2(kFar), glm::dvec2(-kFar)};
  for (const glm::dvec2& point : region.points) box.Include(point);
  return {box.low - region.radius - region.ragged, box.high + region.radius + region.ragged};
}

double NoiseAt(const glm::dvec2& place, uint32_t salt) {
  // The finer octave is rotated, which hides the grid of both.
  const glm::dvec2 finer(2.1 * place.x - 1.6 * place.y, 1.6 * place.x + 2.1 * place.y);
  return 0.7 * SignedNoise(place, salt) + 0.3 * SignedNoise(finer, ~salt);
}

}  // namespace kiln::painted
