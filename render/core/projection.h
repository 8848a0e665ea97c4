// Game space has x east, y south and z up, in tiles. Screen space has x right and y down, in texels.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <numbers>
#include <optional>
#include <string>

namespace kiln {

// A parallel view. The defaults are the oblique projection of v3 sprites.
//
// Pitch is in degrees above the ground. Yaw is where the camera stands, in degrees from the south towards the
// east. `tile_px` is the width on screen of one tile.
struct Projection {
  static constexpr double kDiagonalYaw = 45;
  // The pitch at which a cube's three visible faces are alike.
  static constexpr double kIsometricPitch = 35.264389682754654;
  // Above this pitch, a unit of height covers too few texels to measure anything by.
  static constexpr double kSteepestPitch = 70;

  // Makes the projection in which nothing is foreshortened.
  static Projection Oblique(int tile_px, double yaw = kDiagonalYaw);
  // Makes the projection whose tiles are twice as wide as high, as from a camera 30 degrees above the ground.
  static Projection Dimetric(int tile_px) { return Orthographic(tile_px, 30, kDiagonalYaw); }
  static Projection Orthographic(int tile_px, double pitch, double yaw);

  bool operator==(const Projection&) const = default;
  glm::dvec2 ToScreen(const glm::dvec3& game) const;
  // Returns the point at height `z` that lands on `screen`. It needs HeightGivesPosition().
  glm::dvec3 ToGame(const glm::dvec2& screen, double z) const;
  // Returns the point that lands on `screen`, and lies `depth` nearer to the viewer than the origin.
  glm::dvec3 AtDepth(const glm::dvec2& screen, double depth) const;
  // Takes a level, which is a height, or a depth in a view in which height gives no position.
  glm::dvec3 AtLevel(const glm::dvec2& screen, double level) const {
    return HeightGivesPosition() ? ToGame(screen, level) : AtDepth(screen, level);
  }
  // These return the unit vectors along which all points share a texel, and that point right and down.
  glm::dvec3 TowardsViewer() const;
  glm::dvec3 Right() const;
  glm::dvec3 Down() const;
  // Returns the texels in one unit along Right(), and along Down(). Only an oblique view's differ.
  double Scale() const;
  double DownwardScale() const;
  double Pitch() const;
  // Returns whether the view is steep enough to tell from a texel's height where along its ray it lies.
  bool HeightGivesPosition() const;
  // Returns the unit vector along which a sprite's depth buffer measures: up if that will do.
  glm::dvec3 DepthAxis() const { return HeightGivesPosition() ? glm::dvec3(0, 0, 1) : TowardsViewer(); }
  // Returns whether a tile is a diamond or a rectangle of whole texels, so that ground tiles can join.
  bool HasWholeTiles() const;

  // The size of one tile on screen.
  double tile_width = 32;
  double tile_height = 32;
  // Texels per unit of height.
  double px_per_unit = 32 / std::numbers::sqrt2;
  double yaw = kDiagonalYaw;
  // The shares of a tile's width that its east and south edges span, as the cosine and sine of the yaw do.
  glm::dvec2 edges{0.5};
};

// Takes glTF's axes to the game's, and turns the model to the facing of one of `frames` frames. They run
// clockwise from north; a lone frame faces south, as the model was built.
glm::dmat3 FacingMatrix(int frame, int frames);
inline constexpr double kSouthBearing = 180;
// Returns a direction in degrees clockwise from north, or nothing if it has no length on the ground.
std::optional<double> BearingOf(const glm::dvec3& travel);
// Returns the one of those frames whose facing is nearest to a bearing, in degrees.
int NearestFacing(double bearing, int frames);
// Returns the name of a frame's facing, such as "north-east", or else its degrees, such as "22.5".
std::string FacingName(int frame, int frames);

}  // namespace kiln
