#pragma once

#include <initializer_list>

#include "render/effects/live_layer.h"

namespace kiln {

// The tone of an edge. Between a core of 0 and this, all four tones show as bands.
inline constexpr float kRim = 3.99F;
// Stands for a ribbon's edge that has no tone of its own.
inline constexpr float kFlatTone = 0;

// How a shape is torn by the mask, which by default is a field of round lumps.
struct Grain {
  // The place in the mask, which repeats at whole numbers.
  glm::vec2 at{0};
  // Where the mask is darker than this, the shape is cut away.
  float cut = 0;
  // The tones that it gains towards that cut.
  float shade = 0;
  // If set, the mask's negative is used. That bites round holes, and leaves sharp wisps between them.
  bool wisps = false;
};

struct Point {
  glm::vec3 position;
  float tone = 0;
  float alpha = 1;
  // Only a round solid needs a normal. Without one, each triangle is shaded flat.
  glm::vec3 normal{0};
  // If unset, the mask lies across the screen, and only `dissolve` cuts by it.
  std::optional<Grain> grain;
  // These two count only in a paint that has its own colours.
  glm::vec2 uv{0};
  glm::vec4 color{1};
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

  // Makes later triangles take this paint. Whether it is solid, and its mask, are the layer's.
  void UsePaint(EffectPaint paint, float least_emission = 0);

  // Adds a grid of `columns` by `rows` cells. `point_at` gives its points for u and v in 0..1.
  void Patch(int columns, int rows, absl::FunctionRef<Point(float u, float v)> point_at);
  // Adds a fan of triangles from a middle point to a closed outline.
  void Fan(const Point& middle, int corners, absl::FunctionRef<Point(int corner)> corner_at);
  // Adds a convex polygon.
  void Polygon(std::initializer_list<Point> corners);
  // Adds indexed triangles, whose points `point_at` gives. They do not fade if they are solid.
  void Mesh(std::span<const uint32_t> indices, size_t points, absl::FunctionRef<Point(size_t)> point_at);
  // Adds a band that faces the camera, through the knots for u in 0..1. Its edges have the tone `edge`,
  // or with kFlatTone, the same as its middle.
  void Ribbon(int pieces, float edge, absl::FunctionRef<Knot(float u)> knot_at);
  // Returns the offset from one edge of such a band to the other, at each knot.
  std::vector<glm::vec3> WidthsOf(std::span<const Knot> knots) const;
  // Adds a ribbon of one tone and one width.
  void Line(int pieces, float width, float tone, absl::FunctionRef<glm::vec3(float u)> position_at);
  // Adds a flame whose edges tear away towards its tip. `part` seeds them.
  void Flame(const glm::vec3& foot, const glm::vec3& tip, float width, int part);
  // Adds a ragged puff that is lighter on top, and rolls as it goes. It is gone once `worn` reaches 1.
  void Billow(const glm::vec3& middle, float radius, float tone, float alpha, float worn, int part);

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

  // Returns the tones that a face gains by turning from the light. Glow takes no light, so it gains more.
  float ShadeOf(const glm::vec3& normal) const;
  // Returns the factor by which a volume has shrunk, as it fades.
  float FadeScale() const { return solid_ ? layer_.alpha : 1; }
  // Tints the character that the layer plays on.
  void TintMobile(int tone, float amount);

 private:
  EffectMesh& mesh() { return geometry_.meshes[mesh_]; }
  uint32_t AddVertex(const Point& point, float fade);
  // A glowing triangle is depth-sorted by the point `at`, or by its own middle if that is unset.
  void AddTriangle(uint32_t a, uint32_t b, uint32_t c, std::optional<glm::vec3> at = std::nullopt);
  // Adds a flat face of a volume. `inner` is any point inside that volume.
  void Facet(std::initializer_list<glm::vec3> corners, const glm::vec3& inner, float tone);
  // Returns the point of a ball's near half that lies `out` from its middle, in radii on the screen.
  Point OnBall(const glm::vec3& middle, float radius, glm::vec2 out) const;

  const LiveLayer& layer_;
  const EffectView& view_;
  EffectGeometry& geometry_;
  bool solid_;
  // The palette's reds, greens and blues.
  std::array<glm::vec4, 3> channels_{};
  // An index, since a particle's children add meshes too.
  uint32_t mesh_ = 0;
  float emission_ = 0;
};

// Returns a rotation by `radians` about a random axis, which is fixed for each part.
glm::mat3 RandomRotation(const LiveLayer& layer, int part, float radians);

}  // namespace kiln
