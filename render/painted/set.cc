#include "render/painted/set.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <map>

#include "image/color.h"
#include "render/painted/rig.h"
#include "render/painted/sails.h"

namespace kiln::painted {
namespace {

constexpr double kWaterCellMetres = 3;
constexpr int kMostWaterCells = 128;

Piece TerrainOf(const Heights& heights) {
  const Grid<float>& grid = heights.vertices();
  Piece piece{"terrain"};
  for (int column = 0; column < grid.width; ++column) {
    for (int row = 0; row < grid.height; ++row) {
      const glm::dvec2 place = heights.PlaceOf(column, row);
      const auto own = static_cast<uint32_t>(piece.positions.size());
      piece.positions.emplace_back(place.x, grid.at(column, row), place.y);
      piece.uvs.push_back(glm::vec2(column, row) / glm::vec2(grid.width - 1, grid.height - 1));
      if (column + 1 == grid.width || row + 1 == grid.height) continue;
      const uint32_t right = own + grid.height;
      piece.triangles.insert(piece.triangles.end(), {own, own + 1, right + 1, own, right + 1, right});
    }
  }
  return piece;
}

// Returns a rectangle that is tipped back from upright about its middle.
Face Rectangle(const glm::dvec3& middle, const glm::dvec2& size, double tip) {
  const glm::dvec3 right(size.x / 2, 0, 0);
  const glm::dvec3 up = Turned({0, size.y / 2, 0}, {-tip, 0, 0});
  return {middle - right - up, middle + right - up, middle + right + up, middle - right + up};
}

Piece SceneryOf(const Scenery& row, const Town& town) {
  Piece piece{"scenery", town.pictures[row.painting], Wrap::kMirror};
  const double width =
      Measure({0, row.height, 0}, town.rig.pitch).y * piece.picture->width / piece.picture->height;
  piece.AddQuad(Rectangle(row.at + glm::dvec3(0, row.height / 2, 0), {width * row.copies, row.height}, 0), 0,
                static_cast<float>(row.copies));
  return piece;
}

Piece WaterOf(const Water& water, const Town& town) {
  const bool is_plain = water.tile == kNoPicture;
  Piece piece{"water", is_plain ? PictureOfColor({255, 255, 255, 255}) : town.pictures[water.tile],
              Wrap::kRepeat};
  piece.AddFace(Rectangle(water.at, water.size, 90 + water.tip));
  const glm::vec2 tile = water.repeat * glm::dvec2(1, 1.0 * piece.picture->height / piece.picture->width);
  for (const glm::vec3& corner : piece.positions) piece.uvs.push_back(glm::vec2(corner.x, corner.z) / tile);
  return piece;
}

// Returns a point of a rectangle, at fractions of the way from its first corner to its second and its fourth.
template <typename Vector>
Vector Within(const std::vector<Vector>& corners, const glm::vec2& share) {
  return corners[0] + (corners[1] - corners[0]) * share.x + (corners[3] - corners[0]) * share.y;
}

bool IsBuried(const glm::vec3& first, const glm::vec3& second, const Set& set) {
  const Terrain& terrain = set.town.terrain;
  const auto cell_at = [&](const glm::vec3& point) {
    return (glm::dvec2(point.x, point.z) - terrain.corner) / terrain.size * glm::dvec2(terrain.segments);
  };
  const glm::dvec2 low = glm::floor(cell_at(glm::min(first, second)));
  const glm::dvec2 high = glm::ceil(cell_at(glm::max(first, second)));
  if (low.x < 0 || low.y < 0 || high.x > terrain.segments.x || high.y > terrain.segments.y) return false;
  for (auto row = static_cast<int>(low.y); row <= high.y; ++row) {
    for (auto column = static_cast<int>(low.x); column <= high.x; ++column) {
      if (set.heights.vertices().at(column, row) <= std::max(first.y, second.y)) return false;
    }
  }
  return true;
}

// `place` runs from (-1, -1) at the card's top left to (1, 1).
float AlphaOf(Fade fade, const glm::vec2& place) {
  if (fade == Fade::kRound) return 1 - glm::smoothstep(0.0F, 1.0F, glm::length(place));
  if (fade == Fade::kNone) return 1;
  return glm::smoothstep(-1.0F, 1.0F, fade == Fade::kUp ? place.y : -place.y);
}

std::shared_ptr<const Image> GradientOf(Fade fade) {
  constexpr int kSide = 64;
  return std::make_shared<Image>(GridOf({kSide, kSide}, [&](int x, int y) {
    return Rgba{255, 255, 255, ToLevel(AlphaOf(fade, glm::vec2(x, y) * 2.0F / (kSide - 1.0F) - 1.0F))};
  }));
}

}  // namespace

Piece Rotor::At(double seconds) const {
  Piece placed = piece;
  // Seen from the front, sails turn anticlockwise. One turn a minute is 6 degrees a second.
  const glm::dvec3 turn(0, sails.turn, 6 * sails.turns_per_minute * seconds);
  for (glm::vec3& position : placed.positions) position = hub + Turned(position, turn);
  return placed;
}

Set::Set(const Town& described) : town(described), heights(town.terrain), terrain(TerrainOf(heights)) {
  for (const Structure& structure : town.structures) {
    proxies.push_back(ProxyOf(structure, town, heights));
    if (!structure.sails) continue;
    Sails sails = *structure.sails;
    if (structure.is_mirrored) sails.turn = -sails.turn;
    rotors.push_back({sails, SailsOf(sails), proxies.back().hub, structure.casts_shadow});
  }
  for (const Scenery& row : town.scenery) scenery.push_back(SceneryOf(row, town));
  for (const Water& water : town.waters) waters.push_back(WaterOf(water, town));
  std::map<Fade, std::shared_ptr<const Image>> gradients;
  for (const Card& card : town.cards) {
    if (!gradients.contains(card.fade)) gradients[card.fade] = GradientOf(card.fade);
    cards.push_back({kBlendNames[static_cast<int>(card.blend)], gradients[card.fade]});
    cards.back().AddQuad(Rectangle(card.at, card.size, card.tip.value_or(town.rig.pitch)));
  }
}

Piece ExposedWater(const Piece& water, const Set& set) {
  const glm::dvec3 size = glm::abs(water.positions[2] - water.positions[0]);
  const glm::ivec2 cells =
      glm::clamp(glm::ivec2(glm::dvec2(size.x, size.z) / kWaterCellMetres), 1, kMostWaterCells);
  Piece exposed{water.name, water.picture, water.wrap};
  const auto stride = static_cast<uint32_t>(cells.x + 1);
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) {
      const auto own = static_cast<uint32_t>(exposed.positions.size());
      exposed.positions.push_back(Within(water.positions, glm::vec2(column, row) / glm::vec2(cells)));
      exposed.uvs.push_back(Within(water.uvs, glm::vec2(column, row) / glm::vec2(cells)));
      const uint32_t opposite = own - stride - 1;
      if (row > 0 && column > 0 && !IsBuried(exposed.positions[own], exposed.positions[opposite], set))
        exposed.triangles.insert(exposed.triangles.end(),
                                 {opposite, own - stride, own, opposite, own, own - 1});
    }
  }
  return exposed;
}

}  // namespace kiln::painted
