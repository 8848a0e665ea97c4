#include "render/core/projection.h"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace kiln {

Projection Projection::Oblique(int tile_px) {
  return {1.0 * tile_px, 1.0 * tile_px, tile_px / std::numbers::sqrt2};
}

Projection Projection::Dimetric(int tile_px) {
  return {1.0 * tile_px, 0.5 * tile_px, tile_px / std::numbers::sqrt2 * std::numbers::sqrt3 / 2};
}

glm::dvec2 Projection::ToScreen(const glm::dvec3& game) const {
  return {(game.x - game.y) * tile_width / 2, (game.x + game.y) * tile_height / 2 - game.z * px_per_unit};
}

glm::dvec3 Projection::ToGame(const glm::dvec2& screen, double z) const {
  const double across = screen.x / tile_width;
  const double along = (screen.y + z * px_per_unit) / tile_height;
  return {along + across, along - across, z};
}

glm::dvec3 Projection::TowardsViewer() const { return glm::normalize(ToGame({0, 0}, 1)); }

glm::dmat3 FacingMatrix(int frame, int frames) {
  const double bearing = frames == 1 ? std::numbers::pi : 2 * std::numbers::pi * frame / frames;
  const glm::dvec3 front(std::sin(bearing), -std::cos(bearing), 0);
  // The columns are where glTF's +X, +Y and +Z go.
  return {glm::dvec3(front.y, -front.x, 0), glm::dvec3(0, 0, 1), front};
}

std::string_view FacingName(int frame, int frames) {
  constexpr std::array<std::string_view, 8> kNames = {"north", "north-east", "east", "south-east",
                                                      "south", "south-west", "west", "north-west"};
  return kNames[frames == 1 ? 4 : frame * 8 / frames];
}

}  // namespace kiln
