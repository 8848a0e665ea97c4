#include "render/painted/gray_shadows.h"

#include <cmath>
#include <utility>
#include <vector>

#include "image/color.h"

namespace kiln::painted {
namespace {

// A shadow that takes less than this share of the key is part of the backdrop.
constexpr float kFaintestShade = 0.01F;

// Marks the soft shadows on a backdrop that has no hue. A shadow is a darker shade of the key that starts as
// a steady fade, which the edge of pale paint is too short to be, and has no sharp step.
Gray8Image FindGrayShadows(const Image& picture, const Key& key) {
  constexpr int kLeastFadeTexels = 5;
  constexpr float kSteepestStep = 0.04F;
  constexpr float kDarkest = 0.5F;
  const Grid<float> shades =
      Transformed(picture, [&](Rgba texel) { return key.ShadeOf(Levels(texel)).value_or(1); });
  const auto is_near = [&](glm::ivec2 at, glm::ivec2 next) {
    return shades.Contains(next) && std::abs(shades.at(next) - shades.at(at)) <= kSteepestStep;
  };
  const auto is_smooth = [&](glm::ivec2 at) {
    return std::ranges::all_of(Beside(at), [&](glm::ivec2 next) { return is_near(at, next); });
  };
  const auto fades = [&](glm::ivec2 at, glm::ivec2 way) {
    for (int i = 0; i < kLeastFadeTexels; ++i, at += way) {
      if (!shades.Contains(at + way) || shades.at(at + way) <= shades.at(at) || !is_smooth(at)) return false;
    }
    return true;
  };
  std::vector<glm::ivec2> pending;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      for (const glm::ivec2 way : Beside({0, 0})) {
        if (shades.at(x, y) < kFaintestShade && fades({x, y}, way))
          pending.push_back(glm::ivec2(x, y) + kLeastFadeTexels * way);
      }
    }
  }
  Gray8Image shadows(picture.size());
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    // A texel at an edge, or at the shadow's faint end, is its last.
    if (std::exchange(shadows.at(at), 1) != 0 || shades.at(at) < kFaintestShade || !is_smooth(at)) continue;
    std::ranges::copy_if(Beside(at), std::back_inserter(pending),
                         [&](glm::ivec2 next) { return shades.at(next) < kDarkest; });
  }
  return shadows;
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
