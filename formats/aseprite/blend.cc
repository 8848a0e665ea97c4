// The modes are those of W3C's Compositing and Blending Level 1, with addition, subtraction and division.
#include "formats/aseprite/blend.h"

#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

namespace kiln::aseprite {
namespace {

Rgba ColorOf(glm::ivec3 levels, int alpha) {
  return {static_cast<uint8_t>(levels.r), static_cast<uint8_t>(levels.g), static_cast<uint8_t>(levels.b),
          static_cast<uint8_t>(alpha)};
}

glm::ivec3 LevelsOf(Rgba color) { return {color.r, color.g, color.b}; }

// Saturates at 255, but nothing divided by nothing is 0.
int DivideLevels(int a, int b) {
  if (a == 0) return 0;
  return a >= b ? 255 : (a * 255 + b / 2) / b;
}

int Screen(int a, int b) { return a + b - MultiplyLevels(a, b); }

int HardLight(int below, int above) {
  return above < 128 ? MultiplyLevels(below, 2 * above) : Screen(below, 2 * above - 255);
}

int SoftLight(double below, double above) {
  const double lightest = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
  const double mixed = above <= 0.5 ? below - (1 - 2 * above) * below * (1 - below)
                                    : below + (2 * above - 1) * (lightest - below);
  return static_cast<int>(std::lround(mixed * 255));
}

// Mixes one channel, in a mode that treats each channel alone.
int MixChannel(BlendMode mode, int below, int above) {
  switch (mode) {
    case BlendMode::kMultiply:
      return MultiplyLevels(below, above);
    case BlendMode::kScreen:
      return Screen(below, above);
    case BlendMode::kOverlay:
      return HardLight(above, below);
    case BlendMode::kDarken:
      return std::min(below, above);
    case BlendMode::kLighten:
      return std::max(below, above);
    case BlendMode::kColorDodge:
      return DivideLevels(below, 255 - above);
    case BlendMode::kColorBurn:
      return 255 - DivideLevels(255 - below, above);
    case BlendMode::kHardLight:
      return HardLight(below, above);
    case BlendMode::kSoftLight:
      return SoftLight(below / 255.0, above / 255.0);
    case BlendMode::kDifference:
      return std::abs(below - above);
    case BlendMode::kExclusion:
      return below + above - 2 * MultiplyLevels(below, above);
    case BlendMode::kAddition:
      return std::min(below + above, 255);
    case BlendMode::kSubtract:
      return std::max(below - above, 0);
    case BlendMode::kDivide:
      return DivideLevels(below, above);
    default:
      return above;
  }
}

double Lowest(const glm::dvec3& color) { return std::min({color.r, color.g, color.b}); }
double Highest(const glm::dvec3& color) { return std::max({color.r, color.g, color.b}); }
double Luminosity(const glm::dvec3& color) { return 0.3 * color.r + 0.59 * color.g + 0.11 * color.b; }
double Saturation(const glm::dvec3& color) { return Highest(color) - Lowest(color); }

glm::dvec3 WithSaturation(const glm::dvec3& color, double saturation) {
  const double range = Saturation(color);
  glm::dvec3 result = range > 0 ? (color - Lowest(color)) * saturation / range : glm::dvec3(0);
  // The division may round the highest channel down. Of two that tie, only the later is set.
  if (range > 0) result[color.b == Highest(color) ? 2 : color.g == Highest(color) ? 1 : 0] = saturation;
  // Until August 2025, Aseprite left a channel alone if it tied with the next one for lowest. Art was drawn
  // to suit that, and a file does not say which version drew it.
  if (color.r == color.g && color.g <= color.b) result.r = color.r;
  if (color.g == color.b && color.b < color.r) result.g = color.g;
  return result;
}

// A colour that would leave the gamut is drawn towards grey.
glm::dvec3 WithLuminosity(glm::dvec3 color, double luminosity) {
  color += luminosity - Luminosity(color);
  const double gray = Luminosity(color);
  const double low = Lowest(color);
  const double high = Highest(color);
  if (low < 0 && gray > low) color = gray + (color - gray) * gray / (gray - low);
  if (high > 1 && high > gray) color = gray + (color - gray) * (1 - gray) / (high - gray);
  return color;
}

// Returns the colour that the mode gives where both are opaque.
glm::ivec3 MixColor(BlendMode mode, Rgba backdrop, Rgba source) {
  const glm::dvec3 below = glm::dvec3(LevelsOf(backdrop)) / 255.0;
  const glm::dvec3 above = glm::dvec3(LevelsOf(source)) / 255.0;
  switch (mode) {
    case BlendMode::kHue:
      return 255.0 * WithLuminosity(WithSaturation(above, Saturation(below)), Luminosity(below));
    case BlendMode::kSaturation:
      return 255.0 * WithLuminosity(WithSaturation(below, Saturation(above)), Luminosity(below));
    case BlendMode::kColor:
      return 255.0 * WithLuminosity(above, Luminosity(below));
    case BlendMode::kLuminosity:
      return 255.0 * WithLuminosity(below, Luminosity(above));
    default:
      return {MixChannel(mode, backdrop.r, source.r), MixChannel(mode, backdrop.g, source.g),
              MixChannel(mode, backdrop.b, source.b)};
  }
}

// Lays a colour over a backdrop that is not clear.
Rgba Over(Rgba backdrop, glm::ivec3 color, int alpha) {
  const int total = Screen(backdrop.a, alpha);
  return ColorOf(LevelsOf(backdrop) + (color - LevelsOf(backdrop)) * alpha / total, total);
}

// Interpolates between two colours that have the same alpha.
Rgba Interpolate(Rgba from, Rgba to, int share) {
  glm::ivec3 levels = LevelsOf(from);
  for (int i = 0; i < 3; ++i) levels[i] += MultiplyLevels(LevelsOf(to)[i] - levels[i], share);
  return ColorOf(levels, from.a);
}

}  // namespace

int MultiplyLevels(int a, int b) {
  const int product = a * b + 128;
  return (product + (product >> 8)) >> 8;
}

Rgba Blend(BlendMode mode, Rgba backdrop, Rgba source, int opacity) {
  const int alpha = MultiplyLevels(source.a, opacity);
  if (alpha == 0) return backdrop;
  if (backdrop.a == 0) return ColorOf(LevelsOf(source), alpha);
  const Rgba normal = Over(backdrop, LevelsOf(source), alpha);
  if (mode == BlendMode::kNormal) return normal;
  // Aseprite fades a mode in by the backdrop's alpha, and again by how far the two overlap.
  const Rgba mixed = Over(backdrop, MixColor(mode, backdrop, source), alpha);
  return Interpolate(Interpolate(normal, mixed, backdrop.a), mixed, MultiplyLevels(backdrop.a, alpha));
}

}  // namespace kiln::aseprite
