// The lines within a sprite and around it. Each is one cell wide, and turns its corners diagonally.
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "render/pixel/stages.h"

namespace kiln::pixel {
namespace {

// A surface passes in front of another if it is this many texels nearer, and this far above the other's
// plane.
constexpr float kContourDepth = 2.2F;
constexpr float kContourRise = 1.4F;
// Past this depth, or between two meshes, its line is as dark as the outline.
constexpr float kDeepContour = 6;
// Surfaces whose normals have a lower cosine than this meet in a crease.
constexpr float kCreaseCosine = 0.35F;

// Returns the line that `cell` gets for lying beside `other`.
Line LineBeside(const Cell& cell, const Cell& other, const Paints& paints) {
  if (!other.is_solid || other.is_hairline) return Line::kNone;
  const float nearer = other.depth - cell.depth;
  const float rise = glm::dot(other.point - cell.point, cell.normal);
  const float paler = paints.regions[cell.vote.region].color.x - paints.regions[other.vote.region].color.x;
  // What is much paler than the thing in front, as a face is under a hat, needs no line and can spare no
  // cell.
  if (paler > kStepLightness) return Line::kNone;
  const bool is_same_paint = other.vote.region == cell.vote.region;
  if (nearer > kContourDepth && rise > kContourRise) {
    if (is_same_paint && paints.regions[cell.vote.region].IsLikeSkin()) return Line::kSeam;
    return other.mesh != cell.mesh || nearer > kDeepContour ? Line::kDeepContour : Line::kContour;
  }
  // Between two regions, the change of colour is line enough.
  if (!is_same_paint || paints.regions[cell.vote.region].IsLikeSkin()) return Line::kNone;
  if (other.mesh != cell.mesh && std::pair(nearer, other.mesh) > std::pair(0.0F, cell.mesh))
    return Line::kSeam;
  if (glm::dot(cell.normal, other.normal) > kCreaseCosine) return Line::kNone;
  const bool is_valley = glm::dot(other.point - cell.point, other.normal - cell.normal) < 0;
  if (is_valley) return cell.shade < other.shade ? Line::kSeam : Line::kNone;
  return cell.shade > other.shade && cell.tone == other.tone ? Line::kRidge : Line::kNone;
}

bool IsDarkLine(const Cell& cell) { return cell.line >= Line::kSeam; }

// Erases the strokes that are too short to read as lines, and would look like dirt.
void EraseShortStrokes(Canvas& canvas) {
  constexpr size_t kShortestStroke = 4;
  const auto stroke_of = [](const Cell& cell) {
    return cell.line == Line::kNone ? -1 : IsDarkLine(cell) ? 1 : 0;
  };
  ForEachIsland(canvas, stroke_of, [&](std::span<const glm::ivec2> stroke) {
    // One that runs into the outline has that for its last cell.
    const auto is_on_edge = [&](glm::ivec2 place) {
      return CountNeighbours(canvas, place, kSides, &Cell::is_solid) < 4;
    };
    if (stroke.size() + (std::ranges::any_of(stroke, is_on_edge) ? 1 : 0) >= kShortestStroke) return;
    for (const glm::ivec2 place : stroke) canvas.at(place).line = Line::kNone;
  });
}

// Returns the solid neighbour from which a cell of the outline takes its ramp and its surface.
const Cell* OutlinedNeighbour(const Canvas& canvas, glm::ivec2 place) {
  const Cell* nearest = nullptr;
  for (const glm::ivec2 step : kSides) {
    const Cell& other = canvas.at(place + step);
    const bool is_outlined = other.is_solid && !other.is_hairline && !other.is_outline;
    if (is_outlined && (nearest == nullptr || other.depth > nearest->depth)) nearest = &other;
  }
  return nearest;
}

}  // namespace

void DrawInnerLines(const Paints& paints, Canvas& canvas) {
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (!cell.is_solid || cell.is_feature || paints.regions[cell.vote.region].glows()) return;
    for (const glm::ivec2 step : kSides)
      cell.line = std::max(cell.line, LineBeside(cell, canvas.at(place + step), paints));
  });
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (IsDarkLine(cell) && IsDoubledCorner(canvas, place, IsDarkLine)) cell.line = Line::kNone;
  });
  EraseShortStrokes(canvas);
  const Tones tones = paints.style.tones;
  const int step = static_cast<int>(std::lround(tones.per_step()));
  ForEachCell(canvas, [&](glm::ivec2 /*place*/, Cell& cell) {
    const int tone = std::min(cell.tone, tones.base());
    if (cell.line == Line::kRidge)
      cell.tone = std::max(cell.tone, std::min(cell.tone + step, tones.lightest()));
    if (cell.line == Line::kSeam) cell.tone = std::max(tone - step, Tones::kDarkest);
    if (cell.line == Line::kContour) cell.tone = std::max(tone - 2 * step, Tones::kLine);
    if (cell.line == Line::kDeepContour) cell.tone = tone < tones.base() ? Tones::kLine : Tones::kDarkest;
    if (IsDarkLine(cell))
      cell.flat_tone = std::max(tones.base() - (cell.line == Line::kSeam ? 1 : 2) * step, Tones::kLine);
  });
}

void DrawOutline(Canvas& canvas) {
  std::vector<std::pair<glm::ivec2, const Cell*>> sources;
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (cell.is_hairline) cell.tone = cell.flat_tone = Tones::kDarkest;
    if (cell.is_solid) return;
    if (const Cell* source = OutlinedNeighbour(canvas, place)) sources.emplace_back(place, source);
  });
  for (const auto& [place, source] : sources) (canvas.at(place) = *source).is_outline = true;
  // In a hollow of the silhouette, the corner of an L is filled in, as its line is whole without it.
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (cell.is_outline && CountNeighbours(canvas, place, kSides, &Cell::is_solid) == 4 &&
        IsDoubledCorner(canvas, place, &Cell::is_outline))
      cell.is_outline = false;
  });
}

}  // namespace kiln::pixel
