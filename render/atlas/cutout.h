// The frames of sprites and sheets, trimmed, as the 8-bit pictures that an atlas's pages are made of.
#pragma once

#include <array>

#include "render/bake/sprite.h"
#include "render/sheets/sheet.h"

namespace kiln {

// docs/atlas.md says what each holds.
enum class AtlasMap {
  kLit,
  kAlbedo,
  kNormal,
  kScreenNormal,
  kMaterial,
  kEmissive,
  kHeight,
  kHeightBack,
  kDepth,
  kDepthBack,
  kTint,
  kDebris,
  kCut,
};
inline constexpr std::array kAtlasMapNames = {
    "lit",         "albedo", "normal",     "screen_normal", "material", "emissive", "height",
    "height_back", "depth",  "depth_back", "tint",          "debris",   "cut"};

// A picture for each map, all of one size. One that would be all black is empty, but for the lit one. An
// empty cut picture stands for the lit one.
struct AtlasMaps {
  Image& operator[](AtlasMap map) { return pictures[static_cast<int>(map)]; }
  const Image& operator[](AtlasMap map) const { return pictures[static_cast<int>(map)]; }
  glm::ivec2 size() const { return pictures.front().size(); }

  std::array<Image, kAtlasMapNames.size()> pictures;
};

// What is left of a frame once it is trimmed. An empty frame leaves one clear texel.
struct Cutout {
  AtlasMaps maps;
  // Where it lies in its frame.
  glm::ivec2 offset{0};
};

Cutout CutoutOf(const Sprite& sprite, int frame, bool with_screen_normals);
// Returns only the sprite's shadow on the ground.
Cutout ShadowCutoutOf(const Sprite& sprite, int frame);
Cutout CutoutOf(const Sheet& sheet, int row, int frame);

}  // namespace kiln
