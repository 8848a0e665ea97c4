// A majority loses whatever is thinner than half a cell. These stages bring such things back, one cell wide.
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>

#include "image/color.h"
#include "render/pixel/stages.h"

namespace kiln::pixel {
namespace {

constexpr std::array<glm::ivec2, 2> kAxes = {{{1, 0}, {0, 1}}};
// A spot or a line of colour is restored if it amounts to this much of a cell, and stands out by this much.
constexpr float kLeastMass = 0.45F;
constexpr float kLeastContrast = 0.16F;
// Anything thinner than this is a line in itself, and gets no outline.
constexpr float kHairlineWidth = 0.55F;

// If the cell is the crest of a thin line that crosses `axis`, returns that line's width, and otherwise 0.
float RidgeWidth(const Canvas& canvas, glm::ivec2 place, glm::ivec2 axis, const auto& share_of) {
  const float before = share_of(canvas.at(place - axis));
  const float here = share_of(canvas.at(place));
  const float after = share_of(canvas.at(place + axis));
  return here > before && here >= after && here >= before + after ? before + here + after : 0;
}

float ShareOfRegion(const Cell& cell, int region) {
  return cell.vote.region == region        ? cell.vote.share
         : cell.runner_up.region == region ? cell.runner_up.share
                                           : 0;
}

void AddThinParts(int factor, Canvas& canvas) {
  Grid<float> widths(canvas.size());
  ForEachCell(canvas, [&](glm::ivec2 place, const Cell& cell) {
    if (cell.is_solid || cell.coverage == 0) return;
    for (const glm::ivec2 axis : kAxes) {
      const float width = RidgeWidth(canvas, place, axis, [](const Cell& each) { return each.coverage; });
      if (width * static_cast<float>(factor) > 0.7F) widths.at(place) = std::max(widths.at(place), width);
    }
  });
  // A crest on its own is only the top of a curve, unless it bridges a gap.
  const auto continues = [&](glm::ivec2 place, const Cell& /*cell*/) {
    return widths.at(place) > 0 && std::ranges::any_of(kAround, [&](glm::ivec2 step) {
             return widths.at(place + step) > 0 ||
                    (canvas.at(place + step).is_solid && canvas.at(place - step).is_solid);
           });
  };
  for (const glm::ivec2 place : FindCells(canvas, continues)) {
    canvas.at(place).is_solid = true;
    canvas.at(place).is_hairline = widths.at(place) < kHairlineWidth;
  }
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    if (cell.is_hairline && IsDoubledCorner(canvas, place, &Cell::is_solid))
      cell.is_solid = cell.is_hairline = false;
  });
}

// Returns whether the cell is where its runner-up is strongest, in a spot that won no cell.
bool IsLostSpot(const Canvas& canvas, glm::ivec2 place) {
  const Vote& lost = canvas.at(place).runner_up;
  float mass = lost.share;
  for (const glm::ivec2 step : kAround) {
    const Cell& other = canvas.at(place + step);
    const float share = ShareOfRegion(other, lost.region);
    const bool wins_ties = std::pair(step.y, step.x) < std::pair(0, 0);
    if (other.vote.region == lost.region || share > lost.share || (share == lost.share && wins_ties))
      return false;
    mass += share;
  }
  return mass >= kLeastMass;
}

// Returns whether the cell is on a line of its runner-up that goes on to both sides.
bool IsLostLine(const Canvas& canvas, glm::ivec2 place) {
  const int region = canvas.at(place).runner_up.region;
  const auto share_of = [&](const Cell& cell) { return ShareOfRegion(cell, region); };
  return std::ranges::any_of(kAxes, [&](glm::ivec2 across) {
    const auto goes_on = [&](glm::ivec2 next) {
      return share_of(canvas.at(next - across)) + share_of(canvas.at(next)) +
                 share_of(canvas.at(next + across)) >=
             kLeastMass / 2;
    };
    const glm::ivec2 along(across.y, across.x);
    return RidgeWidth(canvas, place, across, share_of) >= kLeastMass && goes_on(place - along) &&
           goes_on(place + along);
  });
}

// Gives a speck of colour to the region around it. It stays if it glows, or if it lies wholly within one
// region or is dark on a face, as a mark that was meant does. The rest are slivers of something that is
// mostly hidden.
void MergeSpeck(const Paints& paints, std::span<const glm::ivec2> speck, Canvas& canvas) {
  const int own = canvas.at(speck[0]).vote.region;
  std::map<int, std::vector<const Cell*>> around;
  for (const glm::ivec2 place : speck) {
    for (const glm::ivec2 step : kAround) {
      const Cell& other = canvas.at(place + step);
      if (other.is_solid && other.vote.region != own) around[other.vote.region].push_back(&other);
    }
  }
  if (around.empty() || paints.regions[own].glows()) return;
  const auto& [region, cells] =
      *std::ranges::max_element(around, {}, [](const auto& each) { return each.second.size(); });
  const bool is_within = cells.size() == (speck.size() == 1 ? 8 : 14);
  const bool is_eye =
      paints.regions[own].color.x < kDarkRegion && std::ranges::any_of(around, [&](const auto& each) {
        return paints.regions[each.first].color.x > kDarkRegion + 2 * kStepLightness;
      });
  const bool is_face = paints.regions[own].IsLikeSkin() && speck.size() > 1;
  if (is_within || is_eye || is_face) return;
  for (const glm::ivec2 place : speck) canvas.at(place).vote = cells.front()->vote;
}

}  // namespace

void RefineSilhouette(int factor, Canvas& canvas) {
  constexpr float kFirmCoverage = 0.75F;
  const auto is_bump_or_notch = [&](glm::ivec2 place, const Cell& cell) {
    if (cell.coverage < 1 - kFirmCoverage || cell.coverage > kFirmCoverage) return false;
    const int sides = CountNeighbours(canvas, place, kSides, &Cell::is_solid);
    if (!cell.is_solid) return sides >= 3;
    // A bump stands on a wide edge. Anything narrower is the tip of a point.
    return sides == 1 && std::ranges::any_of(kSides, [&](glm::ivec2 step) {
             const glm::ivec2 across = 2 * glm::ivec2(step.y, step.x);
             return canvas.at(place + step).is_solid && canvas.at(place + step + across).is_solid &&
                    canvas.at(place + step - across).is_solid;
           });
  };
  for (const glm::ivec2 place : FindCells(canvas, is_bump_or_notch)) canvas.at(place).is_solid ^= true;
  AddThinParts(factor, canvas);
}

void KeepFeatures(const Paints& paints, Canvas& canvas) {
  constexpr size_t kLargestSpeck = 2;
  constexpr int kMostNeighbours = 3;
  const auto stands_out = [&](int region, int against) {
    const glm::vec4 difference = paints.regions[region].color - paints.regions[against].color;
    return glm::length(difference * glm::vec4(1, 2, 2, 1)) >= kLeastContrast;
  };
  const auto count_same = [&](glm::ivec2 place, int region) {
    return CountNeighbours(canvas, place, kAround,
                           [&](const Cell& other) { return other.is_solid && other.vote.region == region; });
  };
  const auto is_misjudged = [&](glm::ivec2 place, const Cell& cell) {
    if (!cell.is_solid || cell.runner_up.region < 0) return false;
    // A lone cell that hardly differs from its neighbours is noise.
    if (!stands_out(cell.runner_up.region, cell.vote.region))
      return count_same(place, cell.vote.region) == 0 && count_same(place, cell.runner_up.region) > 0;
    return IsLostSpot(canvas, place) || IsLostLine(canvas, place);
  };
  for (const glm::ivec2 place : FindCells(canvas, is_misjudged)) {
    Cell& cell = canvas.at(place);
    std::swap(cell.vote, cell.runner_up);
    cell.texel.material.r = ToLevel(paints.regions[cell.vote.region].metal);
  }
  const auto region_of = [](const Cell& cell) { return cell.vote.region; };
  ForEachIsland(canvas, region_of, [&](std::span<const glm::ivec2> island) {
    if (island.size() <= kLargestSpeck) MergeSpeck(paints, island, canvas);
  });
  ForEachCell(canvas, [&](glm::ivec2 place, Cell& cell) {
    cell.is_feature = cell.is_solid && count_same(place, cell.vote.region) <= kMostNeighbours;
  });
}

}  // namespace kiln::pixel
