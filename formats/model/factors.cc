#include "formats/model/factors.h"

#include <algorithm>
#include <cmath>

#include "base/srgb.h"

namespace kiln {

float ToShare(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }

glm::vec3 ToShares(const glm::dvec3& values) {
  return {ToShare(values.r), ToShare(values.g), ToShare(values.b)};
}

glm::vec3 LinearOfSrgb(const glm::dvec3& color) {
  const glm::vec3 srgb = ToShares(color);
  return {SrgbToLinear(srgb.r), SrgbToLinear(srgb.g), SrgbToLinear(srgb.b)};
}

float ToNormalScale(double strength) {
  constexpr float kStrongest = 10;
  return ToShare(strength / kStrongest) * kStrongest;
}

void SetEmission(const glm::dvec3& light, Material& material) {
  constexpr double kBrightest = 1e9;
  const double strength = std::min(std::max({1.0, light.r, light.g, light.b}), kBrightest);
  material.emissive = ToShares(light / strength);
  material.emissive_strength = static_cast<float>(strength);
}

float RoughnessOfExponent(double exponent, double glossiest) {
  return 1 - std::sqrt(ToShare(exponent / glossiest));
}

}  // namespace kiln
