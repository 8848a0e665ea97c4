#include "render/painted/gray_shadows.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "image/color.h"

namespace kiln::painted {
namespace {

// A texel's shade is the share of the key that a shadow would take to leave it, or 1 if none could.
using Shades = Grid<float>;

// A fainter shade than this is backdrop, and a darker one than kDarkestShadow is paint.
constexpr float kFaintestShadow = 0.01F;
constexpr float kDarkestShadow = 0.5F;

bool IsSmooth(const Shades& shades, glm::ivec2 at) {
  constexpr float kSteepestStep = 0.04F;
  return std::ranges::all_of(Beside(at), [&](glm::ivec2 next) {
    return shades.Contains(next) && std::abs(shades.at(next) - shades.at(at)) <= kSteepestStep;
  });
}

// Marks the texels in `pending` and, from each marked one for which `spreads` holds, the four beside it.
template <typename Spreads>
Gray8Image Flood(const Shades& shades, std::vector<glm::ivec2> pending, const Spreads& spreads) {
  Gray8Image marks(shades.size());
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    if (!shades.Contains(at) || shades.at(at) >= kDarkestShadow || std::exchange(marks.at(at), 1) != 0)
      continue;
    if (spreads(at)) std::ranges::copy(Beside(at), std::back_inserter(pending));
  }
  return marks;
}

// Marks the backdrop that joins the picture's border, which a white highlight within the subject does not.
Gray8Image FindOpenBackdrop(const Shades& shades) {
  std::vector<glm::ivec2> border;
  for (int x = 0; x < shades.width; ++x) border.insert(border.end(), {{x, 0}, {x, shades.height - 1}});
  for (int y = 0; y < shades.height; ++y) border.insert(border.end(), {{0, y}, {shades.width - 1, y}});
  return Flood(shades, std::move(border), [&](glm::ivec2 at) { return shades.at(at) < kFaintestShadow; });
}

// Returns a texel within the steady fade that starts here, if one does. The edge of pale paint is too short.
std::optional<glm::ivec2> FollowFade(const Shades& shades, glm::ivec2 at, glm::ivec2 way) {
  constexpr int kLeastRises = 5;
  constexpr int kLongestFade = 48;
  for (int i = 0, rises = 0; i < kLongestFade && IsSmooth(shades, at); ++i, at += way) {
    const float rise = shades.at(at + way) - shades.at(at);
    if (rise < 0 || (i == 0 && rise == 0)) break;
    if (rise > 0 && ++rises == kLeastRises) return at + way;
  }
  return std::nullopt;
}

// A shadow starts as a fade from the backdrop, and ends at a sharp step.
Gray8Image FindGrayShadows(const Image& picture, const Key& key) {
  const Shades shades =
      Transformed(picture, [&](Rgba texel) { return key.ShadeOf(Levels(texel)).value_or(1); });
  const Gray8Image backdrop = FindOpenBackdrop(shades);
  std::vector<glm::ivec2> seeds;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (backdrop.at(x, y) == 0 || shades.at(x, y) >= kFaintestShadow) continue;
      for (const glm::ivec2 way : Beside({0, 0})) {
        if (const std::optional<glm::ivec2> seed = FollowFade(shades, {x, y}, way)) seeds.push_back(*seed);
      }
    }
  }
  return Flood(shades, std::move(seeds),
               [&](glm::ivec2 at) { return shades.at(at) >= kFaintestShadow && IsSmooth(shades, at); });
}

}  // namespace

Gray8Image LiftGrayShadows(Image& picture, const Key& key) {
  Gray8Image shadows = FindGrayShadows(picture, key);
  for (size_t i = 0; i < shadows.cells.size(); ++i) {
    if (shadows.cells[i] == 0) continue;
    Rgba& texel = picture.cells[i];
    shadows.cells[i] = ToLevel(key.ShadeOf(Levels(texel)).value_or(0) * ShareOf(texel.a));
    texel = EncodeLinear(key.levels() / 255.0F);
  }
  return shadows;
}

double LayShadows(const Gray8Image& shadows, Image& picture) {
  double shown = 0;
  double shaded = 0;
  for (size_t i = 0; i < shadows.cells.size(); ++i) {
    Rgba& texel = picture.cells[i];
    const float own = ShareOf(texel.a);
    const float alpha = own + (1 - own) * ShareOf(shadows.cells[i]);
    shown += alpha;
    shaded += alpha - own;
    if (shadows.cells[i] == 0) continue;
    texel = EncodeLinear(DecodeLinear(texel) * own / alpha);
    texel.a = ToLevel(alpha);
  }
  return shaded / std::max(shown, 1.0);
}

}  // namespace kiln::painted
