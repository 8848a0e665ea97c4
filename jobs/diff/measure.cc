#include "jobs/diff/measure.h"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "image/color.h"

namespace kiln::diff {
namespace {

// Errors are rounded to this share of a level, which keeps 8-bit levels whole.
constexpr float kLeastError = 1.0F / 1024;
// Two programs may turn one level into floats that differ by this share.
constexpr float kFloatNoise = 3e-7F;

float ErrorOf(float a, float b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  const float levels = std::round(std::abs(a - b) * 255 / kLeastError) * kLeastError;
  if (!std::isfinite(levels)) return 255;
  return std::abs(a - b) > kFloatNoise * std::abs(a) ? std::max(levels, kLeastError) : levels;
}

float ErrorOf(const glm::vec4& a, const glm::vec4& b, ClearColor clear) {
  if (a == b || (clear == ClearColor::kIgnored && a.a == 0 && b.a == 0)) return 0;
  return std::max({ErrorOf(a.r, b.r), ErrorOf(a.g, b.g), ErrorOf(a.b, b.b), ErrorOf(a.a, b.a)});
}

glm::vec3 Finite(const glm::vec3& color) { return glm::mix(color, glm::vec3(0), glm::isnan(color)); }

// Returns whether the picture looks like a splat map, whose four channels sum to at most 1, and to exactly 1
// at some clear texel. A sprite's sum exceeds 1 wherever it is solid and not black.
bool HoldsWeights(const Picture& picture) {
  // Each of the four may have been rounded by a level.
  constexpr float kRounding = 4.0F / 255;
  bool hides_whole_weight = false;
  for (const glm::vec4& texel : picture.cells) {
    const float sum = texel.r + texel.g + texel.b + texel.a;
    if (sum > 1 + kRounding) return false;
    hides_whole_weight = hides_whole_weight || (texel.a == 0 && sum > 1 - kRounding);
  }
  return hides_whole_weight;
}

// Returns whether the picture has several colours under clear texels and none elsewhere. That cannot be
// bleed, which spreads from visible colours, nor a matte, which is one colour.
bool HidesAllItsColors(const Picture& picture) {
  std::optional<glm::vec4> first_hidden;
  bool varies = false;
  for (const glm::vec4& texel : picture.cells) {
    if (texel.a == 0) {
      if (!first_hidden) first_hidden = texel;
      varies = varies || texel != *first_hidden;
    } else if (glm::vec3(texel) != glm::vec3(0)) {
      return false;
    }
  }
  return varies;
}

}  // namespace

bool HasHiddenData(const Picture& a, const Picture& b) {
  return HoldsWeights(a) || HoldsWeights(b) || (HidesAllItsColors(a) && HidesAllItsColors(b));
}

Errors Measure(const Picture& a, const Picture& b, ClearColor clear) {
  Errors errors;
  for (size_t i = 0; i < a.cells.size(); ++i) {
    const double error = ErrorOf(a.cells[i], b.cells[i], clear);
    if (error == 0) continue;
    if (error > errors.worst) errors.worst_at = {i % a.width, i / a.width};
    errors.worst = std::max(errors.worst, error);
    errors.mean += error;
    ++errors.pixels_off;
  }
  errors.mean /= static_cast<double>(a.cells.size());
  return errors;
}

Image HeatMap(const Picture& a, const Picture& b, ClearColor clear, double worst) {
  constexpr std::array<glm::vec3, 4> kRamp = {
      {{0.45, 0.2, 0.9}, {0.9, 0.2, 0.5}, {1, 0.55, 0.1}, {1, 1, 0.5}}};
  Image map(a.width, a.height);
  for (size_t i = 0; i < a.cells.size(); ++i) {
    const float along =
        ErrorOf(a.cells[i], b.cells[i], clear) / static_cast<float>(worst) * (kRamp.size() - 1);
    const int step = std::min(static_cast<int>(along), 2);
    const glm::vec3 own = glm::clamp(Finite(glm::vec3(a.cells[i]) * a.cells[i].a), 0.0F, 1.0F);
    map.cells[i] =
        EncodeLinear(along > 0 ? glm::mix(kRamp[step], kRamp[step + 1], along - static_cast<float>(step))
                               : glm::vec3(0.06F + 0.08F * (own.r + own.g + own.b)));
  }
  return map;
}

Image ForDisplay(const Picture& picture, bool is_linear) {
  Image shown(picture.width, picture.height);
  for (size_t i = 0; i < picture.cells.size(); ++i) {
    const glm::vec3 color = Finite(picture.cells[i]);
    shown.cells[i] = is_linear ? EncodeSrgb(color) : EncodeLinear(color);
    shown.cells[i].a = ToLevel(Finite(glm::vec3(picture.cells[i].a)).x);
  }
  return shown;
}

}  // namespace kiln::diff
