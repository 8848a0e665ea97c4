#include "render/stage/toon_light.h"

#include <glad/gl.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace kiln {
namespace {

// As in shaders/toon.glsl.
constexpr size_t kLightsPerMesh = 4;

}  // namespace

void ToonLight::SetOn(const gl::Program& program) const {
  program.Set("to_sun", to_sun);
  program.Set("sunlight", sunlight);
  program.Set("ambient", ambient);
  program.Set("daylight", daylight());
}

void SetLights(const gl::Program& program, std::vector<PointLight> lights, const Box& box) {
  const auto strength = [&](const PointLight& light) {
    const glm::vec3 nearest = glm::clamp(light.position, glm::vec3(box.low), glm::vec3(box.high));
    return light.level * std::max(1 - glm::distance(nearest, light.position) / light.range, 0.0F);
  };
  std::stable_sort(lights.begin(), lights.end(),
                   [&](const PointLight& a, const PointLight& b) { return strength(a) > strength(b); });
  std::array<glm::vec4, 2 * kLightsPerMesh> vectors{};
  for (size_t i = 0; i < std::min(lights.size(), kLightsPerMesh); ++i) {
    vectors[2 * i] = {lights[i].position, 1 / lights[i].range};
    vectors[2 * i + 1] = {lights[i].color, lights[i].level};
  }
  glUniform4fv(program.Find("lights"), vectors.size(), &vectors[0].x);
}

}  // namespace kiln
