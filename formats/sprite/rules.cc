#include "formats/sprite/rules.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <array>
#include <cmath>

#include "base/text.h"
#include "base/tree_path.h"
#include "image/color.h"
#include "render/bake/ground.h"

namespace kiln {
namespace {

struct Rule {
  ProblemCode code;
  const char* file;
  // These words complete "at N texels, ...".
  const char* complaint;
};

// Reports the rule once if `breaks`, which takes a texel's index, is true of any texel.
template <typename Breaks>
void Enforce(const Rule& rule, const Sprite& sprite, const std::string& folder, Problems& problems,
             const Breaks& breaks) {
  int64_t count = 0;
  size_t first = 0;
  for (size_t i = sprite.texels.cells.size(); i-- > 0;) {
    if (!breaks(i)) continue;
    ++count;
    first = i;
  }
  if (count == 0) return;
  problems.Error(rule.code,
                 {JoinPath(folder, rule.file),
                  fmt::format("texel {}, {}", first % sprite.texels.width, first / sprite.texels.width)},
                 fmt::format("at {}, {}; bake the sprite again", CountOf(count, "texel"), rule.complaint));
}

bool HasUnitLength(Rgba normal) {
  // Rounding to eight bits causes less than half of this error.
  constexpr float kTolerance = 0.02F;
  return std::abs(glm::length(DecodeLinear(normal) * 2.0F - 1.0F) - 1) < kTolerance;
}

}  // namespace

void CheckTexels(const Sprite& sprite, bool has_debris, const std::string& folder, Problems& problems) {
  const auto enforce = [&](const Rule& rule, const auto& breaks) {
    Enforce(rule, sprite, folder, problems, [&](size_t i) { return breaks(sprite.texels.cells[i]); });
  };
  using Texel = const SpriteTexel&;
  enforce({"bad-alpha", "albedo.png", "alpha is neither 0 nor 255"},
          [](Texel t) { return t.albedo.a % 255 != 0; });
  for (const auto& [file, map] : {std::pair("normal.png", &SpriteTexel::normal),
                                  {"material.png", &SpriteTexel::material},
                                  {"emissive.png", &SpriteTexel::emissive}}) {
    enforce({"bad-alpha", file, "alpha differs from albedo.png's"},
            [member = map](Texel t) { return (t.*member).a != t.albedo.a; });
  }
  if (sprite.is_pixel_art)
    enforce({"bad-alpha", "lit.png", "alpha differs from albedo.png's"},
            [](Texel t) { return t.lit.a != t.albedo.a; });
  enforce(
      {"bad-value", "tint.png", "it marks what the sprite does not cover, or a tint that sprite.json lacks"},
      [&](Texel t) { return t.tint.r > 0 && (!t.covered() || t.tint.g >= sprite.tints.size()); });
  enforce({"back-above-front", "depth_back.png", "the back depth is nearer than the front"},
          [](Texel t) { return t.covered() && t.depth_back > t.depth; });
  enforce({"bad-normal", "normal.png", "the normal is not of unit length"},
          [](Texel t) { return t.covered() && t.normal.a != 0 && !HasUnitLength(t.normal); });
  enforce({"back-above-front", "height_back.png", "the back height is above the front"},
          [](Texel t) { return t.covered() && t.height_back > t.height; });
  if (sprite.emissive_scale == 0) {
    enforce({"bad-emission", "emissive.png", "it is not black, though emissive_scale is 0"},
            [](Texel t) { return t.covered() && t.emissive.r + t.emissive.g + t.emissive.b > 0; });
  }
  enforce({"bad-debris", "debris.png", "it is neither 0 nor 255"},
          [](Texel t) { return t.debris % 255 != 0; });
  enforce({"bad-debris", "debris.png", "it marks what the sprite does not cover"},
          [](Texel t) { return t.debris != 0 && !t.covered(); });
  if (has_debris && !sprite.HasDebris()) {
    problems.Error("bad-debris", {JoinPath(folder, "debris.png")},
                   "no texel vanishes; remove this file, and has_debris");
  }
}

void CheckGround(const Sprite& sprite, const Place& place, Severity severity, Problems& problems) {
  if (const CellFaults faults = sprite.ground ? CompareWithCell(sprite) : CellFaults();
      faults.holes + faults.spills > 0) {
    problems.Add(severity, "bad-ground", place,
                 fmt::format("as ground, it leaves {} of its cell empty and covers {} outside it; make "
                             "the model reach to the cell's edges or past them",
                             CountOf(faults.holes, "texel"), faults.spills));
  }
  if (!sprite.wang || sprite.depth_range > 0 || sprite.variants != 16 * sprite.wang->per_combo ||
      sprite.frames != sprite.variants) {
    return;
  }
  if (const std::optional<EdgeMismatch> mismatch = FindEdgeMismatch(sprite)) {
    constexpr std::array<const char*, 4> kSides = {"north", "east", "south", "west"};
    problems.Add(
        severity, "edge-mismatch", place,
        fmt::format("the {} edge of variant {} does not match the {} edge of variant {}, and in all {} of "
                    "edges that may meet differ; variants go in order of north + 2 east + 4 south + 8 west",
                    kSides[mismatch->side], mismatch->variant, kSides[(mismatch->side + 2) % 4],
                    mismatch->other, CountOf(mismatch->pairs, "pair")));
  }
}

std::vector<std::string> UnsharedKeys(const Sprite& a, const Sprite& b) {
  std::vector<std::string> keys;
  for (const auto& [key, shared] : {std::pair("frame_w", a.frame_width() == b.frame_width()),
                                    {"frame_h", a.frame_height() == b.frame_height()},
                                    {"frames", a.frames == b.frames},
                                    {"variants", a.variants == b.variants},
                                    {"anchor", a.anchor == b.anchor},
                                    {"height_range", std::abs(a.height_range / b.height_range - 1) < 1e-6},
                                    {"depth_range", a.depth_range == b.depth_range},
                                    {"style", a.is_pixel_art == b.is_pixel_art},
                                    {"px_per_unit", a.projection == b.projection}}) {
    if (!shared) keys.emplace_back(key);
  }
  return keys;
}

bool CanDress(const SpriteFacts& body, const SpriteFacts& layer) {
  return body.frames == layer.frames && body.projection == layer.projection &&
         body.is_pixel_art == layer.is_pixel_art;
}

void CheckTwin(const Sprite& sprite, const Sprite& twin, const std::string& folder, Problems& problems) {
  for (const std::string& key : UnsharedKeys(sprite, twin)) {
    problems.Error("bad-twin", {JoinPath(folder, "sprite.json"), '/' + key},
                   "it must be the same as its sprite's; bake the two together, with --bare");
  }
  if (twin.texels.width != sprite.texels.width || twin.texels.height != sprite.texels.height) return;
  Enforce({"bad-twin", "albedo.png", "the twin draws where its sprite does not"}, twin, folder, problems,
          [&](size_t i) { return twin.texels.cells[i].covered() && !sprite.texels.cells[i].covered(); });
}

}  // namespace kiln
