// One frame of a sprite while it is being painted. Each stage of painter.cc fills in more of its cells.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "render/bake/sprite.h"

namespace kiln::pixel {

// The subsamples of one region within a cell.
struct Vote {
  int region = -1;
  // The share of the cell that they cover.
  float share = 0;
  // How much lighter they are than their region, in steps.
  float detail = 0;
  // The tint that most of them have, if any.
  int tint = kNoTint;
};

// The inner lines, from weakest to strongest. A ridge is drawn lighter, and the others darker.
enum class Line : uint8_t { kNone, kRidge, kSeam, kContour, kDeepContour };

struct Cell {
  // The share of it that the model covers.
  float coverage = 0;
  Vote vote;
  Vote runner_up;

  // The surface of the winning subsamples, in game space. Distances are in texels.
  glm::vec3 point{0};
  glm::vec3 normal{0};
  // The distance towards the viewer.
  float depth = 0;
  // These tell apart the model's meshes, and the bones that move them.
  uint8_t mesh = 0;
  uint16_t bone = 0;
  // Its maps, less their colours.
  SpriteTexel texel;

  // Whether it is drawn.
  bool is_solid = false;
  // Whether it is part of something too thin to be outlined, such as a bowstring.
  bool is_hairline = false;
  // Whether it is a small mark, such as an eye, which nothing may paint over.
  bool is_feature = false;
  // Whether it is part of the outer line, which lies outside the model.
  bool is_outline = false;

  // Its light, in steps from the base tone.
  float shade = 0;
  bool glints = false;
  Line line = Line::kNone;
  // Its tones in the finished picture and in the albedo.
  int tone = 0;
  int flat_tone = 0;
};

// The model keeps this many cells from the canvas's edges, so that any stage may look at its neighbours.
inline constexpr int kCanvasMargin = 4;

using Canvas = Grid<Cell>;

inline constexpr std::array<glm::ivec2, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
// The sides come first.
inline constexpr std::array<glm::ivec2, 8> kAround = {
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

// Calls `visit(place, cell)` for the cells that the model or its outline may cover.
template <typename AnyCanvas, typename Visit>
void ForEachCell(AnyCanvas& canvas, const Visit& visit) {
  constexpr int kBorder = kCanvasMargin - 1;
  for (int y = kBorder; y < canvas.height - kBorder; ++y) {
    for (int x = kBorder; x < canvas.width - kBorder; ++x) visit(glm::ivec2(x, y), canvas.at(x, y));
  }
}

// Returns the places of the cells for which `holds(place, cell)`. A stage that changes cells by their
// neighbours finds them all first, so that the order of its visits does not matter.
template <typename Holds>
std::vector<glm::ivec2> FindCells(const Canvas& canvas, const Holds& holds) {
  std::vector<glm::ivec2> places;
  ForEachCell(canvas, [&](glm::ivec2 place, const Cell& cell) {
    if (holds(place, cell)) places.push_back(place);
  });
  return places;
}

// Calls `visit(places)` for each island: a set of cells that touch, and have the same `key_of(cell)`. Cells
// whose key is negative belong to none.
template <typename KeyOf, typename Visit>
void ForEachIsland(const Canvas& canvas, const KeyOf& key_of, const Visit& visit) {
  Grid<int> keys = Transformed(canvas, [&](const Cell& cell) { return cell.is_solid ? key_of(cell) : -1; });
  std::vector<glm::ivec2> island;
  ForEachCell(canvas, [&](glm::ivec2 start, const Cell& /*cell*/) {
    const int key = std::exchange(keys.at(start), -1);
    if (key < 0) return;
    island = {start};
    for (size_t i = 0; i < island.size(); ++i) {
      for (const glm::ivec2 step : kAround) {
        if (keys.at(island[i] + step) != key) continue;
        keys.at(island[i] + step) = -1;
        island.push_back(island[i] + step);
      }
    }
    visit(std::span<const glm::ivec2>(island));
  });
}

// Counts the neighbours at `offsets` of which `holds(cell)`.
template <size_t kCount, typename Holds>
int CountNeighbours(const Canvas& canvas, glm::ivec2 place, const std::array<glm::ivec2, kCount>& offsets,
                    const Holds& holds) {
  int count = 0;
  for (const glm::ivec2 offset : offsets) count += std::invoke(holds, canvas.at(place + offset)) ? 1 : 0;
  return count;
}

// Returns whether a cell of a line is the corner of an L, without which the line would still be whole.
template <typename IsLine>
bool IsDoubledCorner(const Canvas& canvas, glm::ivec2 place, const IsLine& is_line) {
  const auto has = [&](glm::ivec2 step) { return std::invoke(is_line, canvas.at(place + step)); };
  for (size_t i = 0; i < kSides.size(); ++i) {
    const glm::ivec2 one = kSides[i];
    const glm::ivec2 other = kSides[(i + 1) % kSides.size()];
    if (has(one) && has(other) && !has(-one) && !has(-other) && !has(-one - other)) return true;
  }
  return false;
}

}  // namespace kiln::pixel
