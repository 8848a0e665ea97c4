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

float ChannelError(float a, float b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  const float levels = std::round(std::abs(a - b) * 255 / kLeastError) * kLeastError;
  if (!std::isfinite(levels)) return 255;
  return std::abs(a - b) > kFloatNoise * std::abs(a) ? std::max(levels, kLeastError) : levels;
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

float ErrorOf(const glm::vec4& a, const glm::vec4& b, ClearColor clear) {
  if (a == b || (clear == ClearColor::kIgnored && a.a == 0 && b.a == 0)) return 0;
  return std::max(
      {ChannelError(a.r, b.r), ChannelError(a.g, b.g), ChannelError(a.b, b.b), ChannelError(a.a, b.a)});
}

ErrorMap ErrorsBetween(const Picture& a, const Picture& b, ClearColor clear) {
  return GridOf(glm::max(a.size(), b.size()), [&](int x, int y) {
    if (a.Contains(x, y) && b.Contains(x, y)) return ErrorOf(a.at(x, y), b.at(x, y), clear);
    return a.Contains(x, y) || b.Contains(x, y) ? 255.0F : 0.0F;
  });
}

Errors Summarize(const ErrorMap& map) {
  Errors errors;
  for (size_t i = 0; i < map.cells.size(); ++i) {
    const double error = map.cells[i];
    if (error == 0) continue;
    if (error > errors.worst) errors.worst_at = {i % map.width, i / map.width};
    errors.worst = std::max(errors.worst, error);
    errors.mean += error;
    ++errors.pixels_off;
  }
  errors.mean /= static_cast<double>(map.cells.size());
  return errors;
}

bool IsTolerated(const Errors& errors, const v1::DiffTolerance& most) {
  const bool bounds_worst = most.has_max_error() || !most.has_mean_error();
  return (!bounds_worst || errors.worst <= most.max_error()) &&
         (!most.has_mean_error() || errors.mean <= most.mean_error());
}

Image HeatMap(const ErrorMap& errors, const Image& backdrop, float worst) {
  constexpr std::array<glm::vec3, 4> kRamp = {
      {{0.45, 0.2, 0.9}, {0.9, 0.2, 0.5}, {1, 0.55, 0.1}, {1, 1, 0.5}}};
  return GridOf(errors.size(), [&](int x, int y) {
    if (errors.at(x, y) == 0) {
      const Rgba own = backdrop.Contains(x, y) ? backdrop.at(x, y) : Rgba();
      return EncodeLinear(
          glm::vec3(0.06F + 0.08F * static_cast<float>((own.r + own.g + own.b) * own.a) / (255 * 255)));
    }
    const float along = errors.at(x, y) / worst * (kRamp.size() - 1);
    const int step = std::min(static_cast<int>(along), 2);
    return EncodeLinear(glm::mix(kRamp[step], kRamp[step + 1], along - static_cast<float>(step)));
  });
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
