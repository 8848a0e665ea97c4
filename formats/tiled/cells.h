// Decodes the cells of tile layers.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <map>
#include <vector>

#include "formats/tiled/element.h"

namespace kiln::tiled {

// A cell holds a global id, whose low bits say which tile of which tileset it is. The rest say how it is
// flipped.
inline constexpr uint32_t kFlippedHorizontally = 1U << 31;
inline constexpr uint32_t kFlippedVertically = 1U << 30;
inline constexpr uint32_t kFlippedDiagonally = 1U << 29;
inline constexpr uint32_t kTileBits = (1U << 28) - 1;

// Returns the cells of a finite or an infinite layer that hold each global id, leaving out the empty ones.
// `cell_count` is the map's running total, which is held to kMaxCells before anything is unpacked.
// Only the layers of an infinite map may have no data.
std::map<uint32_t, std::vector<glm::ivec2>> ReadCells(const Element& layer, bool is_infinite,
                                                      int64_t& cell_count, Problems& problems);

}  // namespace kiln::tiled
