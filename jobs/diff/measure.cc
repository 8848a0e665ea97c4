#include "jobs/diff/measure.h"

#include <glm/common.hpp>

#include <array>
#include <cmath>

#include "render/color.h"

namespace kiln::diff {
namespace {

float ErrorOf(const glm::vec4& a, const glm::vec4& b) {
  if (a == b || (a.a == 0 && b.a == 0)) return 0;
  float worst = 0;
  for (int i = 0; i < 4; ++i) {
    if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
    const float levels = std::abs(a[i] - b[i]) * 255;
    // To a 1,024th, which keeps 8-bit levels whole and a 16-bit one above 0.
    worst = std::max(worst, std::isfinite(levels) ? std::round(levels * 1024) / 1024 : 255);
  }
  return worst;
}

glm::vec3 Finite(const glm::vec3& color) { return glm::mix(color, glm::vec3(0), glm::isnan(color)); }

}  // namespace

Errors Measure(const Picture& a, const Picture& b) {
  Errors errors;
  for (size_t i = 0; i < a.cells.size(); ++i) {
    const double error = ErrorOf(a.cells[i], b.cells[i]);
    if (error == 0) continue;
    if (error > errors.worst) errors.worst_at = {i % a.width, i / a.width};
    errors.worst = std::max(errors.worst, error);
    errors.mean += error;
    ++errors.pixels_off;
  }
  errors.mean /= static_cast<double>(a.cells.size());
  return errors;
}

Image HeatMap(const Picture& a, const Picture& b, double worst) {
  constexpr std::array<glm::vec3, 4> kRamp = {
      {{0.45, 0.2, 0.9}, {0.9, 0.2, 0.5}, {1, 0.55, 0.1}, {1, 1, 0.5}}};
  Image map(a.width, a.height);
  for (size_t i = 0; i < a.cells.size(); ++i) {
    const float along = ErrorOf(a.cells[i], b.cells[i]) / static_cast<float>(worst) * (kRamp.size() - 1);
    const int step = std::min(static_cast<int>(along), 2);
    const glm::vec3 own = glm::clamp(Finite(glm::vec3(a.cells[i]) * a.cells[i].a), 0.0F, 1.0F);
    map.cells[i] =
        EncodeLinear(along > 0 ? glm::mix(kRamp[step], kRamp[step + 1], along - static_cast<float>(step))
                               : glm::vec3(0.06F + 0.08F * (own.r + own.g + own.b)));
  }
  return map;
}

Image ForDisplay(const Picture& picture, bool is_light) {
  Image shown(picture.width, picture.height);
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    const glm::vec3 color = Finite(picture.cells[i]);
    shown.cells[i] = is_light ? EncodeSrgb(color) : EncodeLinear(color);
    shown.cells[i].a = ToLevel(Finite(glm::vec3(picture.cells[i].a)).x);
  }
  return shown;
}

}  // namespace kiln::diff
