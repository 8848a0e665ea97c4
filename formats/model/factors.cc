#include "formats/model/factors.h"

#include <algorithm>
#include <cmath>

#include "base/srgb.h"

namespace kiln {

float ClampToUnit(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }

glm::vec3 ClampToUnit(const glm::dvec3& values) {
  return {ClampToUnit(values.r), ClampToUnit(values.g), ClampToUnit(values.b)};
}

glm::vec3 LinearOfSrgb(const glm::dvec3& color) {
  const glm::vec3 srgb = ClampToUnit(color);
  return {SrgbToLinear(srgb.r), SrgbToLinear(srgb.g), SrgbToLinear(srgb.b)};
}

float ToNormalScale(double strength) {
  constexpr float kStrongest = 10;
  return ClampToUnit(strength / kStrongest) * kStrongest;
}

void SetEmission(const glm::dvec3& light, Material& material, double gain) {
  constexpr double kBrightest = 1e9;
  const double strength = std::min(std::max({1.0, light.r, light.g, light.b}), kBrightest);
  material.emissive = ClampToUnit(light / strength);
  material.emissive_strength = static_cast<float>(std::clamp(strength * gain, 0.0, kBrightest));
}

float RoughnessOfExponent(double exponent, double glossiest) {
  return 1 - std::sqrt(ClampToUnit(exponent / glossiest));
}

}  // namespace kiln
