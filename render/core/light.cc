#include "render/core/light.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "shaders/uniforms.h"

namespace kiln {
namespace {

constexpr double kLowestDegrees = 10;
// At this many hours from noon there is no direct light, and it changes from the sun's to the moon's.
constexpr double kDuskHours = 6.6;

struct Key {
  double hours_from_noon;
  glm::vec3 sunlight;
  glm::vec3 skylight;
  glm::vec3 bounce;
};

constexpr std::array<Key, 8> kKeys = {{
    {0.0, {0.86F, 0.79F, 0.64F}, {0.36F, 0.43F, 0.58F}, {0.25F, 0.24F, 0.21F}},
    {3.0, {1.04F, 0.90F, 0.66F}, {0.35F, 0.42F, 0.58F}, {0.25F, 0.23F, 0.20F}},
    {4.8, {1.70F, 1.16F, 0.56F}, {0.36F, 0.36F, 0.48F}, {0.27F, 0.21F, 0.17F}},
    {6.0, {1.90F, 0.84F, 0.30F}, {0.34F, 0.27F, 0.38F}, {0.24F, 0.16F, 0.14F}},
    {kDuskHours, {0.00F, 0.00F, 0.00F}, {0.20F, 0.15F, 0.30F}, {0.13F, 0.09F, 0.12F}},
    {7.1, {0.04F, 0.06F, 0.12F}, {0.08F, 0.09F, 0.22F}, {0.05F, 0.05F, 0.10F}},
    {7.7, {0.07F, 0.115F, 0.24F}, {0.036F, 0.054F, 0.14F}, {0.022F, 0.03F, 0.07F}},
    {12.0, {0.06F, 0.10F, 0.22F}, {0.03F, 0.046F, 0.125F}, {0.02F, 0.026F, 0.06F}},
}};

glm::dvec3 DirectionAt(double hour, const SunPath& path) {
  const double risen =
      std::abs(hour - 12) < kDuskHours ? std::clamp(hour - 6, 0.0, 12.0) : std::fmod(hour + 6, 12);
  const double along = risen / 12 * std::numbers::pi;
  const double tilt = glm::radians(path.noon_degrees);
  const double bearing =
      std::atan2(std::sin(along) * std::cos(tilt), std::cos(along)) + glm::radians(path.turn_degrees);
  const double height = std::max(std::asin(std::sin(along) * std::sin(tilt)), glm::radians(kLowestDegrees));
  return {std::cos(bearing) * std::cos(height), std::sin(bearing) * std::cos(height), std::sin(height)};
}

}  // namespace

Sky SkyAt(double hour, const SunPath& path) {
  const double from_noon = std::abs(hour - 12);
  const auto next = std::find_if(kKeys.begin() + 1, kKeys.end() - 1,
                                 [&](const Key& key) { return key.hours_from_noon >= from_noon; });
  const Key& last = *(next - 1);
  const auto share =
      static_cast<float>((from_noon - last.hours_from_noon) / (next->hours_from_noon - last.hours_from_noon));
  return {DirectionAt(hour, path), glm::mix(last.sunlight, next->sunlight, share),
          glm::mix(last.skylight, next->skylight, share), glm::mix(last.bounce, next->bounce, share)};
}

LightUniforms UniformsOf(const Sky& sky, std::span<const PointLight> lights) {
  LightUniforms uniforms{sky.to_sun, sky.sunlight,   sky.skylight,
                         sky.bounce, sky.daylight(), static_cast<int>(lights.size())};
  for (const PointLight& light : lights) {
    uniforms.light_positions.emplace_back(light.position, light.range);
    uniforms.light_colors.emplace_back(light.color, light.intensity);
  }
  return uniforms;
}

std::vector<PointLight> ToonLightsOn(const Box& box, std::span<const PointLight> lights) {
  const auto window_of = [&](const PointLight& light) {
    const glm::vec3 nearest = glm::clamp(light.position, glm::vec3(box.low), glm::vec3(box.high));
    return std::max(1 - glm::distance(nearest, light.position) / light.range, 0.0F);
  };
  std::vector<PointLight> strongest;
  std::ranges::copy_if(lights, std::back_inserter(strongest), [&](const PointLight& light) {
    return light.intensity * window_of(light) * window_of(light) >= kFaintestBand;
  });
  std::ranges::stable_sort(strongest, std::greater(),
                           [&](const PointLight& light) { return light.intensity * window_of(light); });
  strongest.resize(std::min(strongest.size(), kToonLights));
  return strongest;
}

LightUniforms ToonLightUniforms(const Sky& sky, std::vector<PointLight> strongest) {
  strongest.resize(kToonLights, {.range = 1});
  return UniformsOf(sky, strongest);
}

}  // namespace kiln
