#pragma once

#include <glm/mat3x3.hpp>

#include <initializer_list>

#include "render/effects/live_layer.h"

namespace kiln {

// The tone of an edge. Between a core of 0 and this, all four tones show as bands.
inline constexpr float kRim = 3.99F;

struct Point {
  glm::vec3 position;
  float tone = 0;
  float alpha = 1;
  // For a solid that is round. With none, each triangle is flat.
  glm::vec3 normal{0};
};

// A point on a ribbon's middle line.
struct Knot {
  glm::vec3 position;
  float width;
  float tone = 0;
  float alpha = 1;
};

// Adds one layer's triangles to a sketch, as glow or as a solid. Lengths are the game's, with no scale
// applied.
class Brush {
 public:
  Brush(const LiveLayer& layer, const Palette& palette, Sketch& sketch);

  // A grid of `columns` by `rows` cells, whose points are given for shares of its two sides.
  void Sheet(int columns, int rows, absl::FunctionRef<Point(float u, float v)> point_at);
  // Triangles from a middle to a closed outline.
  void Fan(const Point& middle, int corners, absl::FunctionRef<Point(int corner)> corner_at);
  // A convex polygon.
  void Polygon(std::initializer_list<Point> corners);
  // A band that faces the camera, through knots at shares of its length. Its edges have the tone `edge`.
  void Ribbon(int pieces, absl::FunctionRef<Knot(float u)> knot_at, float edge = kRim);
  // The same in one tone and one width.
  void Line(int pieces, float width, float tone, absl::FunctionRef<glm::vec3(float u)> position_at);
  // A flame that stands on `foot`, and whose tip leans to the right by `sway`.
  void Tongue(const glm::vec3& foot, float width, float height, float sway, float curl);

  // The rest have volume. As solids they cannot fade, and so shrink.
  // `axes` reach from the middle to three faces.
  void Block(const glm::vec3& middle, const glm::mat3& axes, float tone);
  // Two pyramids, base to base at `waist`, a share of the way from foot to tip.
  void Spike(const glm::vec3& foot, const glm::vec3& tip, float radius, float waist, int sides, float twist,
             float tone);
  // Round on the screen, and lighter on top.
  void Ball(const glm::vec3& middle, float radius, float tone, float alpha = 1);
  // Faceted and uneven. `axes` turn and size it.
  void Boulder(const glm::vec3& middle, const glm::mat3& axes, int part, float tone);

  void TintMobile(int tone, float amount, bool hold);

 private:
  uint32_t Add(const Point& point, float fade);
  // Glow sorts as if at `at`, or else at its own middle.
  void Join(uint32_t a, uint32_t b, uint32_t c, std::optional<glm::vec3> at = std::nullopt);
  // A face of a volume, whose inside is towards `inner`.
  void Facet(std::initializer_list<glm::vec3> corners, const glm::vec3& inner, float tone);
  float Shrink() const { return solid_ ? layer_.alpha : 1; }

  const LiveLayer& layer_;
  const Palette& palette_;
  Sketch& sketch_;
  bool solid_;
  TonedMesh& mesh_;
};

// A turn of `radians` about an axis that is the part's own.
glm::mat3 Tumbled(const LiveLayer& layer, int part, float radians);

}  // namespace kiln
