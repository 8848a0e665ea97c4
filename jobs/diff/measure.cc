#include "jobs/diff/measure.h"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

#include "base/parallel.h"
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

glm::vec4 Deep(const glm::vec4& texel) { return texel; }
glm::vec4 Deep(Rgba texel) { return SharesOf(texel); }

float TexelError(const auto& a, const auto& b, ClearColor clear) { return ErrorOf(Deep(a), Deep(b), clear); }

float TexelError(const Rgba& a, const Rgba& b, ClearColor clear) {
  if (clear == ClearColor::kIgnored && a.a == 0 && b.a == 0) return 0;
  return static_cast<float>(
      std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)}));
}

// It leaves the sum of the errors in `mean`.
void AddError(glm::ivec2 place, double error, Errors& errors) {
  if (error > errors.worst) errors.worst_at = place;
  errors.worst = std::max(errors.worst, error);
  errors.mean += error;
  ++errors.pixels_off;
}

// Calls `note(x, y, error)` for each pixel that is off, row by row.
template <typename A, typename B>
void ForEachError(const Grid<A>& a, const Grid<B>& b, ClearColor clear, const auto& note) {
  const glm::ivec2 size = glm::max(a.size(), b.size());
  for (int y = 0; y < size.y; ++y) {
    const int shared = y < std::min(a.height, b.height) ? std::min(a.width, b.width) : 0;
    const bool is_same =
        std::is_same_v<A, B> && shared > 0 && std::memcmp(&a.at(0, y), &b.at(0, y), shared * sizeof(A)) == 0;
    for (int x = 0; x < shared && !is_same; ++x) {
      if (const float error = TexelError(a.at(x, y), b.at(x, y), clear); error > 0) note(x, y, error);
    }
    for (int x = shared; a.Contains(x, y) || b.Contains(x, y); ++x) note(x, y, 255.0F);
  }
}

// Returns whether the picture looks like a splat map, whose four channels sum to at most 1, and to exactly 1
// at some clear texel. A sprite's sum exceeds 1 wherever it is solid and not black.
bool HoldsWeights(const auto& picture) {
  // Each of the four may have been rounded by a level.
  constexpr float kRounding = 4.0F / 255;
  bool hides_whole_weight = false;
  for (const auto& cell : picture.cells) {
    const glm::vec4 texel = Deep(cell);
    const float sum = texel.r + texel.g + texel.b + texel.a;
    if (sum > 1 + kRounding) return false;
    hides_whole_weight = hides_whole_weight || (texel.a == 0 && sum > 1 - kRounding);
  }
  return hides_whole_weight;
}

// Returns whether the picture has several colours under clear texels and none elsewhere. That cannot be
// bleed, which spreads from visible colours, nor a matte, which is one colour.
bool HidesAllItsColors(const auto& picture) {
  std::optional<glm::vec4> first_hidden;
  bool varies = false;
  for (const auto& cell : picture.cells) {
    const glm::vec4 texel = Deep(cell);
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
  return std::visit(
      [](const auto& one, const auto& other) {
        return HoldsWeights(one) || HoldsWeights(other) ||
               (HidesAllItsColors(one) && HidesAllItsColors(other));
      },
      a, b);
}

float ErrorOf(const glm::vec4& a, const glm::vec4& b, ClearColor clear) {
  if (a == b || (clear == ClearColor::kIgnored && a.a == 0 && b.a == 0)) return 0;
  return std::max(
      {ChannelError(a.r, b.r), ChannelError(a.g, b.g), ChannelError(a.b, b.b), ChannelError(a.a, b.a)});
}

ErrorMap ErrorsBetween(const Picture& a, const Picture& b, ClearColor clear) {
  ErrorMap map(glm::max(SizeOf(a), SizeOf(b)));
  const auto note = [&](int x, int y, float error) { map.at(x, y) = error; };
  std::visit([&](const auto& one, const auto& other) { ForEachError(one, other, clear, note); }, a, b);
  return map;
}

Errors Summarize(const ErrorMap& map) {
  Errors errors;
  for (int y = 0; y < map.height; ++y) {
    for (int x = 0; x < map.width; ++x) {
      if (map.at(x, y) > 0) AddError({x, y}, map.at(x, y), errors);
    }
  }
  errors.mean /= static_cast<double>(map.cells.size());
  return errors;
}

Errors Summarize(const Picture& a, const Picture& b, ClearColor clear) {
  Errors errors;
  const glm::ivec2 size = glm::max(SizeOf(a), SizeOf(b));
  const auto note = [&](int x, int y, float error) { AddError({x, y}, error, errors); };
  std::visit([&](const auto& one, const auto& other) { ForEachError(one, other, clear, note); }, a, b);
  errors.mean /= static_cast<double>(size.x) * size.y;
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
  const auto color_at = [&](int x, int y) {
    if (errors.at(x, y) == 0) {
      const Rgba own = backdrop.Contains(x, y) ? backdrop.at(x, y) : Rgba();
      const auto gray = static_cast<uint8_t>(15 + 61 * (own.r + own.g + own.b) * own.a / (3 * 255 * 255));
      return Rgba{gray, gray, gray, 255};
    }
    const float along = errors.at(x, y) / worst * (kRamp.size() - 1);
    const int step = std::min(static_cast<int>(along), 2);
    return EncodeLinear(glm::mix(kRamp[step], kRamp[step + 1], along - static_cast<float>(step)));
  };
  Image heat(errors.size());
  ParallelFor(heat.height, [&](int y) {
    for (int x = 0; x < heat.width; ++x) heat.at(x, y) = color_at(x, y);
  });
  return heat;
}

Image ForDisplay(Picture picture, bool is_linear) {
  if (Image* shallow = std::get_if<Image>(&picture)) return std::move(*shallow);
  return Transformed(std::get<Grid<glm::vec4>>(picture), [&](const glm::vec4& texel) {
    Rgba shown = is_linear ? EncodeSrgb(Finite(texel)) : EncodeLinear(Finite(texel));
    shown.a = ToLevel(Finite(glm::vec3(texel.a)).x);
    return shown;
  });
}

}  // namespace kiln::diff
