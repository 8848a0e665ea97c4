#include "render/core/projection.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <array>
#include <cmath>

namespace kiln {
namespace {

// Below this pitch, an error of half a texel in height would move a point by over three along its ray.
constexpr double kLeastPitchForHeights = 10;

// Removes the noise from a sine that should be 0, a half or 1, so that tiles' edges fall where they should.
double Exact(double value) {
  const double halves = std::round(2 * value);
  return std::abs(2 * value - halves) < 1e-12 ? halves / 2 + 0.0 : value;
}

}  // namespace

Projection Projection::Oblique(int tile_px, double yaw) {
  const glm::dvec2 turn(std::cos(glm::radians(yaw)), std::sin(glm::radians(yaw)));
  const double span = std::abs(turn.x) + std::abs(turn.y);
  const glm::dvec2 edges(Exact(turn.x / span), Exact(turn.y / span));
  return {1.0 * tile_px, 1.0 * tile_px, tile_px / std::sqrt(1 / glm::dot(edges, edges)), yaw, edges};
}

Projection Projection::Orthographic(int tile_px, double pitch, double yaw) {
  Projection projection = Oblique(tile_px, yaw);
  const double sine = Exact(std::sin(glm::radians(pitch)));
  projection.tile_height *= sine;
  projection.px_per_unit *= std::sqrt(1 - sine * sine);
  return projection;
}

glm::dvec2 Projection::ToScreen(const glm::dvec3& game) const {
  return {(edges.x * game.x - edges.y * game.y) * tile_width,
          (edges.y * game.x + edges.x * game.y) * tile_height - game.z * px_per_unit};
}

glm::dvec3 Projection::ToGame(const glm::dvec2& screen, double z) const {
  const double across = screen.x / tile_width;
  const double along = (screen.y + z * px_per_unit) / tile_height;
  return {glm::dvec2(edges.y * along + edges.x * across, edges.x * along - edges.y * across) /
              glm::dot(edges, edges),
          z};
}

glm::dvec3 Projection::AtDepth(const glm::dvec2& screen, double depth) const {
  return Right() * (screen.x / Scale()) + Down() * (screen.y / DownwardScale()) + TowardsViewer() * depth;
}

glm::dvec3 Projection::TowardsViewer() const {
  const glm::dvec3 right = Right();
  return glm::normalize(
      glm::dvec3(-right.y * px_per_unit, right.x * px_per_unit, tile_height * glm::length(edges)));
}

glm::dvec3 Projection::Right() const { return glm::normalize(glm::dvec3(edges.x, -edges.y, 0)); }
glm::dvec3 Projection::Down() const { return glm::cross(TowardsViewer(), Right()); }
double Projection::Scale() const { return tile_width * glm::length(edges); }
double Projection::DownwardScale() const { return std::hypot(tile_height * glm::length(edges), px_per_unit); }
double Projection::Pitch() const {
  return glm::degrees(std::atan2(tile_height * glm::length(edges), px_per_unit));
}

bool Projection::HeightGivesPosition() const { return Pitch() > kLeastPitchForHeights - 1e-9; }

bool Projection::HasWholeTiles() const {
  return (yaw == 0 || yaw == kDiagonalYaw) && HeightGivesPosition() && std::fmod(tile_width, 2) == 0 &&
         std::fmod(tile_height, 2) == 0;
}

glm::dmat3 FacingMatrix(int frame, int frames) {
  const double bearing = frames == 1 ? std::numbers::pi : 2 * std::numbers::pi * frame / frames;
  const glm::dvec3 front(std::sin(bearing), -std::cos(bearing), 0);
  // The columns are where glTF's +X, +Y and +Z go.
  return {glm::dvec3(front.y, -front.x, 0), glm::dvec3(0, 0, 1), front};
}

std::optional<double> BearingOf(const glm::dvec3& travel) {
  if (travel.x == 0 && travel.y == 0) return std::nullopt;
  return glm::degrees(std::atan2(travel.x, -travel.y));
}

int NearestFacing(double bearing, int frames) {
  const auto frame = static_cast<int>(std::fmod(std::round(bearing / 360 * frames), frames));
  return frame < 0 ? frame + frames : frame;
}

std::string FacingName(int frame, int frames) {
  constexpr std::array kNames = {"north", "north-east", "east", "south-east",
                                 "south", "south-west", "west", "north-west"};
  if (frame * 8 % frames != 0) return fmt::format("{:g}", std::round(360'000.0 * frame / frames) / 1000);
  return kNames[frames == 1 ? 4 : frame * 8 / frames];
}

}  // namespace kiln
