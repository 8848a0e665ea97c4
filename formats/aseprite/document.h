// What an Aseprite file holds, as plain structs.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"

namespace kiln::aseprite {

// Each value is the bytes in a pixel. Grey is a level and an alpha.
enum class ColorMode { kIndexed = 1, kGray = 2, kRgba = 4 };

// The values of BlendMode and Direction are the file's own numbers.
enum class BlendMode {
  kNormal,
  kMultiply,
  kScreen,
  kOverlay,
  kDarken,
  kLighten,
  kColorDodge,
  kColorBurn,
  kHardLight,
  kSoftLight,
  kDifference,
  kExclusion,
  kHue,
  kSaturation,
  kColor,
  kLuminosity,
  kAddition,
  kSubtract,
  kDivide
};
enum class Direction { kForward, kReverse, kPingPong, kPingPongReverse };

// A picture's rows from the top, in the document's colour mode.
struct Pixels {
  int width = 0;
  int height = 0;
  std::string bytes;
};

struct Tileset {
  glm::ivec2 tile_size{1};
  // The tiles, one below another.
  Pixels pixels;
};

// A cell of a tilemap. The tile is transposed first, and then mirrored.
struct Tile {
  // An index that the tileset lacks draws nothing.
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t index = kNone;
  bool flips_x = false;
  bool flips_y = false;
  bool is_transposed = false;
};

struct Layer {
  enum class Kind { kImage, kGroup, kTilemap };

  std::string name;
  Kind kind = Kind::kImage;
  // The index of the group that holds it, which comes earlier, or -1.
  int parent = -1;
  bool is_visible = true;
  bool is_background = false;
  // Whether it is a picture to trace over, which is never exported.
  bool is_reference = false;
  BlendMode blend_mode = BlendMode::kNormal;
  uint8_t opacity = 255;
  // A tilemap's key into the document's tilesets.
  uint32_t tileset = 0;
};

// What one layer shows in one frame. It has either pixels or tiles, which linked cels share.
struct Cel {
  glm::ivec2 position{0};
  uint8_t opacity = 255;
  // The cel is drawn this many layers later than its own.
  int z_index = 0;
  std::shared_ptr<const Pixels> pixels;
  std::shared_ptr<const Grid<Tile>> tiles;
};

struct Frame {
  int milliseconds = 100;
  // The cels, by the index of their layer.
  std::map<int, Cel> cels;
  // The colour of each of the 256 indices. Frames share it until it changes.
  std::shared_ptr<const std::vector<Rgba>> palette;
};

struct Tag {
  int length() const { return to - from + 1; }

  std::string name;
  // Its first and last frames.
  int from = 0;
  int to = 0;
  Direction direction = Direction::kForward;
  // How many passes it plays, or 0 for no end. Each way of a ping-pong is a pass.
  int repeat = 0;
};

struct Slice {
  struct Key {
    // The bounds are empty while the slice is hidden.
    Rect bounds;
    // The pivot is measured from the top left of the bounds.
    std::optional<glm::ivec2> pivot;
  };

  std::string name;
  // The keys, by the frame at which each takes effect.
  std::map<int, Key> keys;
};

struct Document {
  glm::ivec2 size{1};
  ColorMode color_mode = ColorMode::kRgba;
  // With indexed colour, the index that is clear in every layer but the background.
  uint8_t transparent_index = 0;
  // Whether each group is drawn apart, and then blended with its own mode and opacity.
  bool composes_groups = false;
  // The lowest layer, which is drawn first, comes first.
  std::vector<Layer> layers;
  std::vector<Frame> frames;
  std::map<uint32_t, Tileset> tilesets;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
};

}  // namespace kiln::aseprite
