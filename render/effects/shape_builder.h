#pragma once

#include <glm/mat3x3.hpp>

#include <initializer_list>

#include "render/effects/live_layer.h"

namespace kiln {

// The tone of an edge. Between a core of 0 and this, all four tones show as bands.
inline constexpr float kRim = 3.99F;
// Stands for a ribbon's edge that has no tone of its own.
inline constexpr float kFlatTone = 0;

struct Point {
  glm::vec3 position;
  float tone = 0;
  float alpha = 1;
  // Only a round solid needs a normal. Without one, each triangle is shaded flat.
  glm::vec3 normal{0};
};

// A point on a ribbon's middle line.
struct Knot {
  glm::vec3 position;
  float width;
  float tone = 0;
  float alpha = 1;
};

// Adds one layer's triangles to a frame, as glow or as a solid. Positions are in game space, and the layer's
// scale is not applied to them.
class ShapeBuilder {
 public:
  ShapeBuilder(const LiveLayer& layer, const Palette& palette, EffectGeometry& geometry);

  // Adds a grid of `columns` by `rows` cells. `point_at` gives its points for u and v in 0..1.
  void Patch(int columns, int rows, absl::FunctionRef<Point(float u, float v)> point_at);
  // Adds a fan of triangles from a middle point to a closed outline.
  void Fan(const Point& middle, int corners, absl::FunctionRef<Point(int corner)> corner_at);
  // Adds a convex polygon.
  void Polygon(std::initializer_list<Point> corners);
  // Adds a band that faces the camera, through the knots for u in 0..1. Its edges have the tone `edge`,
  // or with kFlatTone, the same as its middle.
  void Ribbon(int pieces, float edge, absl::FunctionRef<Knot(float u)> knot_at);
  // Adds a ribbon of one tone and one width.
  void Line(int pieces, float width, float tone, absl::FunctionRef<glm::vec3(float u)> position_at);
  // Adds a flame that stands on `foot`, and whose tip leans to the right by `sway`.
  void Flame(const glm::vec3& foot, float width, float height, float sway, float curl);

  // The next four have volume. Solids cannot fade, so they shrink instead.
  // Adds a box. `axes` reach from its middle to three of its faces.
  void Block(const glm::vec3& middle, const glm::mat3& axes, float tone);
  // Adds two pyramids that meet base to base at `waist`, a fraction of the way from foot to tip.
  void Spike(const glm::vec3& foot, const glm::vec3& tip, float radius, float waist, int sides, float twist,
             float tone);
  // Adds a ball that looks round on the screen, and is lighter on top.
  void Ball(const glm::vec3& middle, float radius, float tone, float alpha = 1);
  // Adds an uneven, faceted rock. `axes` give its rotation and size, and `part` seeds its shape.
  void Boulder(const glm::vec3& middle, const glm::mat3& axes, int part, float tone);

  // Tints the character that the layer plays on. With `hold`, the character also keeps its pose.
  void TintMobile(int tone, float amount, bool hold);

 private:
  uint32_t AddVertex(const Point& point, float fade);
  // A glowing triangle is depth-sorted by the point `at`, or by its own middle if that is unset.
  void AddTriangle(uint32_t a, uint32_t b, uint32_t c, std::optional<glm::vec3> at = std::nullopt);
  // Adds a flat face of a volume. `inner` is any point inside that volume.
  void Facet(std::initializer_list<glm::vec3> corners, const glm::vec3& inner, float tone);
  float FadeScale() const { return solid_ ? layer_.alpha : 1; }

  const LiveLayer& layer_;
  const Palette& palette_;
  EffectGeometry& geometry_;
  bool solid_;
  PaletteMesh& mesh_;
};

// Returns a rotation by `radians` about a random axis, which is fixed for each part.
glm::mat3 RandomRotation(const LiveLayer& layer, int part, float radians);

}  // namespace kiln
