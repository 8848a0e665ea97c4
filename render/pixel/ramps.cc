#include "render/pixel/ramps.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "image/oklab.h"

namespace kiln::pixel {
namespace {

// The hues, in Oklab's degrees, of the shade and of the light.
constexpr float kCoolHue = 290;
constexpr float kWarmHue = 100;
// With each step, a colour turns this far towards one of those, and gains this much of its chroma.
constexpr float kTurnPerStep = 9;
constexpr float kCoolPerStep = 0.021F;
constexpr float kWarmPerStep = 0.012F;
// A base is kept within this range of lightness, which leaves room for the tones on both sides.
constexpr float kDarkestBase = 0.3F;
constexpr float kLightestBase = 0.92F;
// A true grey looks like putty, so it is painted a little lighter and bluer.
constexpr glm::vec3 kSteelLift(0.035F, -0.002F, -0.014F);
// A line counts as this many steps of shade, for its hue.
constexpr float kLineSteps = 3;
constexpr float kGlintSteps = 2.4F;

glm::vec2 Towards(float hue) { return {std::cos(glm::radians(hue)), std::sin(glm::radians(hue))}; }
float HueOf(const glm::vec3& lab) { return glm::mod(glm::degrees(std::atan2(lab.z, lab.y)), 360.0F); }
float ChromaOf(const glm::vec3& lab) { return std::hypot(lab.y, lab.z); }

// Returns a colour `steps` lighter or darker than the base, with the given lightness.
Rgba Shifted(const glm::vec3& base, float steps, float lightness) {
  const float hue = HueOf(base);
  // Yellow darkens by way of orange, and green by way of teal, as painters have them.
  const float way = std::remainder((steps < 0 ? kCoolHue : kWarmHue) - hue, 360.0F);
  const float turn = std::copysign(std::min(std::abs(way), kTurnPerStep * std::abs(steps)), way);
  // Shadows keep most of their chroma, which is what keeps them from looking muddy.
  const float kept = steps < 0 ? std::pow(lightness / base.x, 0.45F) : 1 - 0.12F * steps;
  const glm::vec2 cast =
      steps < 0 ? -steps * kCoolPerStep * Towards(kCoolHue) : steps * kWarmPerStep * Towards(kWarmHue);
  // The cast is for greys. On a colour it would only dull the hue.
  const float greyness = std::max(1 - ChromaOf(base) / 0.07F, 0.25F);
  return FromOklab({lightness, kept * ChromaOf(base) * Towards(hue + turn) + greyness * cast});
}

// Spreads the user's colours over a ramp's line and bands.
Ramp PinnedRamp(const std::vector<Rgba>& colors, Tones tones) {
  Ramp ramp;
  for (int tone = 0; tone <= tones.glint(); ++tone) {
    const double share = std::min(1.0 * tone / tones.bands, 1.0);
    ramp.push_back(colors[std::lround(share * static_cast<double>(colors.size() - 1))]);
  }
  return ramp;
}

// Returns how much of a sprite a tone tends to cover.
float ImportanceOf(int tone, Tones tones) {
  if (tone == tones.base()) return 3;
  return tone == tones.base() - 1 || tone == tones.base() + 1 ? 1.5F : tone == tones.glint() ? 0.3F : 0.7F;
}

// Returns from 0 to 1 how near a colour is to olive or khaki, which look like mould on anything else.
float Muddiness(const glm::vec3& lab) {
  constexpr float kOliveHue = 100;
  const float is_olive = 1 - glm::smoothstep(18.0F, 32.0F, std::abs(HueOf(lab) - kOliveHue));
  return is_olive * glm::smoothstep(0.02F, 0.04F, ChromaOf(lab)) * (1 - glm::smoothstep(0.68F, 0.78F, lab.x));
}

// Returns how wrong `found` looks in place of `wanted`. What matters most is that a colour keeps its hue, and
// does not go grey, so a wrong lightness is forgiven soonest.
float Mismatch(const glm::vec3& wanted, const glm::vec3& found) {
  constexpr float kGreying = 0.012F;
  constexpr float kMuddying = 0.02F;
  constexpr float kTurning = 0.02F;
  const glm::vec3 difference = found - wanted;
  const float chroma = ChromaOf(found) - ChromaOf(wanted);
  const float hue_squared = difference.y * difference.y + difference.z * difference.z - chroma * chroma;
  const auto colorfulness = [](const glm::vec3& lab) {
    return glm::smoothstep(0.02F, 0.055F, ChromaOf(lab));
  };
  const float greying = colorfulness(wanted) - colorfulness(found);
  const float muddying = std::max(Muddiness(found) - Muddiness(wanted), 0.0F);
  // In dark colours a wrong hue is a short way off, and yet brown is plainly not olive.
  const float turn = hue_squared / std::max(ChromaOf(wanted) * ChromaOf(found), 1e-4F) *
                     colorfulness(wanted) * colorfulness(found);
  return difference.x * difference.x + 5 * chroma * chroma + 4 * hue_squared + kTurning * turn +
         kMuddying * muddying + kGreying * greying * greying;
}

// Returns how wrong it looks to go from one tone to the next lighter one by `found` in place of `wanted`.
float StepMismatch(const glm::vec3& wanted, const glm::vec3& found) {
  constexpr float kBackwards = 1;
  // Two tones of one colour would flatten the form.
  constexpr float kRepeat = 0.035F;
  const glm::vec3 difference = (found - wanted) * glm::vec3(1, 1.5F, 1.5F);
  return glm::dot(difference, difference) + (wanted.x <= 0 || found.x > 0 ? 0
                                             : found.x == 0               ? kRepeat
                                                                          : kBackwards);
}

std::vector<glm::vec3> AllInOklab(std::span<const Rgba> colors) {
  std::vector<glm::vec3> labs(colors.size());
  std::ranges::transform(colors, labs.begin(), ToOklab);
  return labs;
}

}  // namespace

Ramp IdealRamp(const Region& region, Tones tones) {
  if (!region.pinned.empty()) return PinnedRamp(region.pinned, tones);
  glm::vec3 base(std::clamp(region.color.x, kDarkestBase, kLightestBase), region.color.y, region.color.z);
  if (region.IsLikeSteel()) base += kSteelLift;
  const float line = 0.13F + 0.17F * base.x;
  const auto steps_of = [&](int tone) { return static_cast<float>(tone - tones.base()) / tones.per_step(); };
  const float down = std::min(1.1F * kStepLightness, (base.x - line) / -steps_of(Tones::kLine));
  const float up = std::min(kStepLightness, 0.6F * (1 - base.x));
  Ramp ramp = {Shifted(base, -kLineSteps, line)};
  for (int tone = Tones::kDarkest; tone <= tones.lightest(); ++tone) {
    const float steps = steps_of(tone);
    ramp.push_back(Shifted(base, steps, base.x + steps * (steps < 0 ? down : up)));
  }
  ramp.push_back(region.metal > 0.1F || region.IsLikeSteel()
                     ? Shifted(base, kGlintSteps, glm::mix(base.x, 1.0F, 0.85F))
                     : ramp.back());
  return ramp;
}

// This is Viterbi's algorithm, with a state for each colour of the palette.
Ramp FitRamp(const Ramp& ideal, Tones tones, std::span<const Rgba> palette) {
  // A line that is no darker than what it surrounds would not be seen.
  constexpr float kLeastLineContrast = 0.03F;
  constexpr float kUnseenLine = 0.03F;
  constexpr float kPaleLine = 4;
  const std::vector<glm::vec3> wanted = AllInOklab(ideal);
  const std::vector<glm::vec3> colors = AllInOklab(palette);
  struct Path {
    float cost = 0;
    size_t before = 0;
  };
  std::vector<std::vector<Path>> paths(ideal.size(), std::vector<Path>(colors.size()));
  for (int tone = 0; tone < std::ssize(ideal); ++tone) {
    for (size_t i = 0; i < colors.size(); ++i) {
      Path best{tone > 0 ? INFINITY : 0};
      for (size_t j = 0; tone > 0 && j < colors.size(); ++j) {
        const glm::vec3 step = colors[i] - colors[j];
        const float cost = paths[tone - 1][j].cost + StepMismatch(wanted[tone] - wanted[tone - 1], step) +
                           (tone == Tones::kDarkest && step.x < kLeastLineContrast ? kUnseenLine : 0);
        if (cost < best.cost) best = {cost, j};
      }
      const float too_light = tone == Tones::kLine ? std::max(colors[i].x - wanted[tone].x, 0.0F) : 0;
      paths[tone][i] = {best.cost + ImportanceOf(tone, tones) * Mismatch(wanted[tone], colors[i]) +
                            kPaleLine * too_light * too_light,
                        best.before};
    }
  }
  Ramp ramp(ideal.size());
  size_t color = std::ranges::min_element(paths.back(), {}, &Path::cost) - paths.back().begin();
  for (size_t tone = ramp.size(); tone-- > 0; color = paths[tone][color].before) ramp[tone] = palette[color];
  return ramp;
}

Rgba NearestColor(Rgba color, std::span<const Rgba> palette) {
  const glm::vec3 wanted = ToOklab(color);
  return std::ranges::min(palette, {}, [&](Rgba each) { return Mismatch(wanted, ToOklab(each)); });
}

void PaletteWishes::Add(std::span<const Region> regions, Tones tones) {
  for (const Region& region : regions) {
    fixed.insert(fixed.end(), region.pinned.begin(), region.pinned.end());
    const Ramp ramp = region.pinned.empty() ? IdealRamp(region, tones) : Ramp();
    for (int tone = 0; tone < std::ssize(ramp); ++tone)
      swatches.push_back({{ToOklab(ramp[tone]), 0}, std::sqrt(region.weight) * ImportanceOf(tone, tones)});
  }
}

std::vector<Rgba> MakePalette(const PaletteWishes& wishes, int most) {
  constexpr MergeRule kRule{.chroma_weight = 2, .least_distance = 0.055F};
  constexpr float kGreyChroma = 0.035F;
  constexpr float kHueGroup = 40;
  std::vector<Rgba> palette;
  const auto add = [&](Rgba color) {
    if (std::ranges::count(palette, color) == 0) palette.push_back(color);
  };
  std::ranges::for_each(wishes.fixed, add);
  if (const int room = most - static_cast<int>(palette.size()); room > 0) {
    for (const Swatch& swatch : MergeSwatches(wishes.swatches, room, kRule)) add(FromOklab(swatch.color));
  }
  std::ranges::stable_sort(palette, {}, [](Rgba color) {
    const glm::vec3 lab = ToOklab(color);
    return std::tuple(ChromaOf(lab) < kGreyChroma ? -1 : static_cast<int>(HueOf(lab) / kHueGroup), lab.x);
  });
  return palette;
}

}  // namespace kiln::pixel
