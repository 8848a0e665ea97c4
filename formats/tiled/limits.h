// The limits on Tiled's files, which docs/limits.md lists.
#pragma once

#include <cstdint>

namespace kiln::tiled {

// The elements of one file, not counting the cells of its layers.
inline constexpr int kMaxElements = 1'000'000;
// The cells of a map's visible tile layers, whether or not they are painted.
inline constexpr int64_t kMaxCells = int64_t{8} << 20;
// A tile layer becomes a ground layer for each ground sprite that it uses, and for each way that it is
// flipped.
inline constexpr int kMaxGroundLayers = 1024;
// The custom properties of a tileset, a tile, a layer or an object, with those that it inherits.
inline constexpr int kMaxProperties = 256;
// The number and the length of the keys that a map gives to its sprites, lights and sheets. Objects inherit
// their layer's and their tile's, so a small file could otherwise ask for a great deal of memory.
inline constexpr int kMaxKeys = 2'000'000;
inline constexpr int64_t kMaxKeyBytes = int64_t{64} << 20;

}  // namespace kiln::tiled
