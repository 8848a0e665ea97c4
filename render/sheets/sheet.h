// A flipbook sheet. docs/sheets.md describes each option.
#pragma once

#include <glm/vec2.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"
#include "render/core/projection.h"

namespace kiln {

enum class Plane { kBillboard, kGround };
inline constexpr std::array kPlaneNames = {"billboard", "ground"};

enum class Mount { kFeet, kBody, kHead, kGround, kHand };
inline constexpr std::array kMountNames = {"feet", "body", "head", "ground", "hand"};

// Returns a mount's height on a human, in tiles.
inline double HeightOf(Mount mount) { return std::array{0.0, 1.2, 2.0, 0.0, 1.1}[static_cast<int>(mount)]; }

inline constexpr double kFarthestNudge = 100;

inline double DefaultNudge(Plane plane) { return plane == Plane::kGround ? 0.04 : 0.35; }

struct SheetOptions {
  double seconds() const { return frames / fps; }
  // Returns whether it faces eight ways by turning two rows.
  bool turns() const { return rows == 2 && !has_facings; }

  int frames = 1;
  double fps = 12;
  // The size of one frame.
  glm::ivec2 size{1};
  glm::ivec2 anchor{0};
  bool loop = false;
  double emissive = 0;
  // If set, what glows takes no light, and shows just its own colours.
  bool is_self_lit = false;
  Plane plane = Plane::kBillboard;
  int rows = 1;
  // Whether each row is a facing, as a sprite's frames are.
  bool has_facings = false;
  // The view that it was baked in. If unset, it suits any.
  std::optional<Projection> projection;
  // If set, the sheet has a picture of heights, whose black and white are this far above its anchor, in
  // tiles. In a level view they are depths instead.
  std::optional<glm::dvec2> heights;
  // The opaque colours that glow. If unset, every colour glows.
  std::optional<std::vector<Rgba>> glow;
  double nudge = DefaultNudge(Plane::kBillboard);
  std::optional<Mount> mount;
  std::vector<std::string> with;
  std::optional<int> radius;
};

struct Sheet {
  SheetOptions options;
  // Frames from left to right, and a row for each facing.
  Image picture;
  // Every sheet that `with` leads to, directly or not, listed once.
  std::vector<const Sheet*> companions;
  // It has the picture's size, or is empty if the options have no heights.
  Gray16Image heights;
};

// These convert between a colour and a key for sets of colours, which ignores alpha.
inline uint32_t KeyOfColor(Rgba color) { return color.r << 16 | color.g << 8 | color.b; }
inline Rgba ColorOfKey(uint32_t key) {
  return {static_cast<uint8_t>(key >> 16), static_cast<uint8_t>(key >> 8), static_cast<uint8_t>(key), 255};
}

}  // namespace kiln
