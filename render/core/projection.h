// Game space has x east, y south and z up, in tiles. Screen space has x right and y down, in texels.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <numbers>
#include <string_view>

namespace kiln {

// A parallel view from the south-east. The defaults are the oblique projection of v3 sprites.
struct Projection {
  // Makes the projection in which nothing is foreshortened.
  static Projection Oblique(int tile_px);
  // Makes the projection whose tiles are twice as wide as high, as from a camera 30 degrees above the ground.
  static Projection Dimetric(int tile_px);

  bool operator==(const Projection&) const = default;
  glm::dvec2 ToScreen(const glm::dvec3& game) const;
  // Returns the point at height `z` that lands on `screen`.
  glm::dvec3 ToGame(const glm::dvec2& screen, double z) const;
  // Returns the unit vector along which all points share a texel.
  glm::dvec3 TowardsViewer() const;

  // The size of one tile's diamond.
  double tile_width = 32;
  double tile_height = 32;
  // Texels per unit of height.
  double px_per_unit = 32 / std::numbers::sqrt2;
};

// Takes glTF's axes to the game's, and turns the model to the facing of one of `frames` frames. They run
// clockwise from north; a lone frame faces south, as the model was built.
glm::dmat3 FacingMatrix(int frame, int frames);
// Returns the name of a frame's facing, such as "north-east".
std::string_view FacingName(int frame, int frames);

}  // namespace kiln
