#include "render/effects/shape_builder.h"

#include <glm/ext/matrix_transform.hpp>

namespace kiln {
namespace {

// Glow at or below this height lies on the ground, and is drawn before everything that stands there.
constexpr float kGroundHeight = 0.06F;

glm::vec3 UnitOr(const glm::vec3& vector, const glm::vec3& fallback) {
  const float length = glm::length(vector);
  return length > 1e-9F ? vector / length : fallback;
}

float ShareOf(int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); }

}  // namespace

ShapeBuilder::ShapeBuilder(const LiveLayer& layer, const Palette& palette, EffectGeometry& geometry)
    : layer_(layer),
      palette_(palette),
      geometry_(geometry),
      solid_(layer.layer.solid),
      mesh_(solid_ ? geometry.solid : geometry.glow) {}

uint32_t ShapeBuilder::AddVertex(const Point& point, float fade) {
  mesh_.positions.push_back(point.position);
  if (solid_) mesh_.normals.push_back(point.normal);
  mesh_.looks.emplace_back(point.tone + layer_.cooling, solid_ ? fade : point.alpha * fade,
                           layer_.layer.emission);
  for (int i = 0; i < 3; ++i)
    mesh_.channels[i].emplace_back(palette_[0][i], palette_[1][i], palette_[2][i], palette_[3][i]);
  return mesh_.positions.size() - 1;
}

void ShapeBuilder::AddTriangle(uint32_t a, uint32_t b, uint32_t c, std::optional<glm::vec3> at) {
  mesh_.indices.insert(mesh_.indices.end(), {a, b, c});
  if (solid_) return;
  const std::vector<glm::vec3>& points = mesh_.positions;
  const bool lies = std::max({points[a].z, points[b].z, points[c].z}) <= kGroundHeight;
  geometry_.sort_points.push_back(lies ? glm::vec3(0, 0, -INFINITY)
                                       : at.value_or((points[a] + points[b] + points[c]) / 3.0F));
}

void ShapeBuilder::Patch(int columns, int rows, absl::FunctionRef<Point(float, float)> point_at) {
  for (int column = 0; column <= columns; ++column) {
    for (int row = 0; row <= rows; ++row) {
      const uint32_t last = AddVertex(point_at(ShareOf(column, columns), ShareOf(row, rows)), layer_.alpha);
      if (column == 0 || row == 0) continue;
      const uint32_t first = last - rows - 2;
      const glm::vec3 middle = (mesh_.positions[first] + mesh_.positions[last]) / 2.0F;
      AddTriangle(first, first + 1, last, middle);
      AddTriangle(first, last, last - 1, middle);
    }
  }
}

void ShapeBuilder::Fan(const Point& middle, int corners, absl::FunctionRef<Point(int)> corner_at) {
  const uint32_t hub = AddVertex(middle, layer_.alpha);
  for (int i = 0; i < corners; ++i) AddVertex(corner_at(i), layer_.alpha);
  for (int i = 0; i < corners; ++i)
    AddTriangle(hub, hub + 1 + i, hub + 1 + (i + 1) % corners, middle.position);
}

void ShapeBuilder::Polygon(std::initializer_list<Point> corners) {
  const uint32_t first = mesh_.positions.size();
  for (const Point& corner : corners) AddVertex(corner, layer_.alpha);
  for (uint32_t i = 2; i < corners.size(); ++i)
    AddTriangle(first, first + i - 1, first + i, corners.begin()->position);
}

void ShapeBuilder::Ribbon(int pieces, float edge, absl::FunctionRef<Knot(float)> knot_at) {
  std::vector<Knot> knots;
  for (int i = 0; i <= pieces; ++i) knots.push_back(knot_at(ShareOf(i, pieces)));
  const auto normal_of = [&](int piece) {
    piece = std::clamp(piece, 0, pieces - 1);
    const glm::vec2 run = ToScreen(knots[piece + 1].position - knots[piece].position);
    return UnitOr(FromScreen({-run.y, run.x}), FromScreen({1, 0}));
  };
  std::vector<glm::vec3> sides;
  for (int i = 0; i <= pieces; ++i) {
    // Joints are mitred, so that a corner is as wide as the rest.
    const glm::vec3 mean = (normal_of(i - 1) + normal_of(i)) / 2.0F;
    sides.push_back(mean * (knots[i].width / std::max(glm::dot(mean, mean), 0.4F)));
  }
  Patch(pieces, edge > 0 ? 2 : 1, [&](float u, float v) {
    const auto i = static_cast<size_t>(std::lround(u * static_cast<float>(pieces)));
    const Knot& knot = knots[i];
    return Point{knot.position + sides[i] * (v - 0.5F), v == 0.5F ? knot.tone : std::max(edge, knot.tone),
                 knot.alpha};
  });
}

void ShapeBuilder::Line(int pieces, float width, float tone,
                        absl::FunctionRef<glm::vec3(float)> position_at) {
  Ribbon(pieces, kFlatTone, [&](float u) { return Knot{position_at(u), width, tone}; });
}

void ShapeBuilder::Flame(const glm::vec3& foot, float width, float height, float sway, float curl) {
  // The outline of half a teardrop, as (out, up), from the foot to the tip.
  constexpr std::array<glm::vec2, 7> kOutline = {
      {{0, 0}, {0.36, 0.06}, {0.5, 0.22}, {0.43, 0.42}, {0.26, 0.62}, {0.11, 0.82}, {0, 1}}};
  const auto at = [&](glm::vec2 point) {
    const float bend = sway * point.y * point.y + curl * std::sin(kTurn * point.y) * point.y;
    return foot + FromScreen({width * point.x + bend, 0}) + kUp * (height * point.y);
  };
  Fan({at({0, 0.22F}), -0.3F}, 12, [&](int i) {
    const glm::vec2 point = i <= 6 ? kOutline[i] : kOutline[12 - i] * glm::vec2(-1, 1);
    return Point{at(point), 2.6F + 1.6F * point.y};
  });
}

void ShapeBuilder::Facet(std::initializer_list<glm::vec3> corners, const glm::vec3& inner, float tone) {
  const glm::vec3* points = corners.begin();
  glm::vec3 normal = UnitOr(glm::cross(points[1] - points[0], points[2] - points[0]), kUp);
  if (glm::dot(normal, points[0] - inner) < 0) normal = -normal;
  if (!solid_ && glm::dot(normal, kAlongView) <= 0) return;
  // Glow takes no light, so its faces are told apart by tone.
  const glm::vec2 on_screen = ToScreen(normal);
  tone += (solid_ ? 0.6F : 1.2F) * (on_screen.x - 0.5F * on_screen.y);
  const uint32_t first = mesh_.positions.size();
  for (const glm::vec3& corner : corners) AddVertex({corner, tone, 1, normal}, solid_ ? 1 : layer_.alpha);
  for (uint32_t i = 2; i < corners.size(); ++i) AddTriangle(first, first + i - 1, first + i, inner);
}

void ShapeBuilder::Block(const glm::vec3& middle, const glm::mat3& axes, float tone) {
  const glm::mat3 reach = axes * FadeScale();
  for (int face = 0; face < 6; ++face) {
    const glm::vec3 centre = middle + reach[face % 3] * (face < 3 ? 1.0F : -1.0F);
    const glm::vec3 a = reach[(face + 1) % 3];
    const glm::vec3 b = reach[(face + 2) % 3];
    Facet({centre - a - b, centre + a - b, centre + a + b, centre - a + b}, middle, tone);
  }
}

void ShapeBuilder::Spike(const glm::vec3& foot, const glm::vec3& tip, float radius, float waist, int sides,
                         float twist, float tone) {
  const glm::vec3 axis = (tip - foot) * FadeScale();
  const glm::vec3 across = UnitOr(glm::cross(axis, kUp), {1, 0, 0});
  const glm::mat2x3 plane(across, UnitOr(glm::cross(axis, across), {0, 1, 0}));
  const auto corner = [&](int i) {
    return foot + axis * waist + plane * Polar(twist + kTurn * ShareOf(i, sides), radius * FadeScale());
  };
  for (int i = 0; i < sides; ++i) {
    Facet({corner(i), corner(i + 1), foot + axis}, foot + axis / 2.0F, tone);
    if (waist > 0) Facet({corner(i), corner(i + 1), foot}, foot + axis / 2.0F, tone + 0.7F);
  }
}

void ShapeBuilder::Ball(const glm::vec3& middle, float radius, float tone, float alpha) {
  if (!solid_) {
    const glm::vec3 front = middle + radius * kAlongView;
    return Fan({front + FromScreen(glm::vec2(-0.25F, 0.35F) * radius), tone - 0.7F, alpha}, 14, [&](int i) {
      return Point{front + FromScreen(Polar(kTurn * ShareOf(i, 14), radius)), tone + 0.8F, alpha};
    });
  }
  // Only the ball's near half is built. It is all that shows, and casts about as much shadow as the whole.
  radius *= layer_.alpha;
  Patch(10, 3, [&](float u, float v) {
    const glm::vec2 out = Polar(kTurn * u, std::sin(v * kPi / 2));
    const float bulge = std::cos(v * kPi / 2);
    const glm::vec3 normal = FromScreen({out.x, 0.7F * out.y}) + 0.7F * (out.y * kUp + bulge * kAlongView);
    return Point{middle + radius * (FromScreen(out) + 0.7F * bulge * kAlongView), tone, 1, normal};
  });
}

void ShapeBuilder::Boulder(const glm::vec3& middle, const glm::mat3& axes, int part, float tone) {
  // An icosahedron: two poles, and a ring of ten that zigzags.
  std::array<glm::vec3, 12> points;
  for (int i = 0; i < 12; ++i) {
    const float side = i % 2 == 0 ? 1 : -1;
    const glm::vec3 unit =
        i < 10 ? glm::vec3(Polar(kTurn * ShareOf(i, 10), 0.89F), 0.45F * side) : kUp * side;
    points[i] = middle + axes * unit * (FadeScale() * layer_.Random(part, 100 + i, 0.82F, 1.15F));
  }
  for (int i = 0; i < 10; ++i) {
    Facet({points[i], points[(i + 1) % 10], points[(i + 2) % 10]}, middle, tone);
    Facet({points[i], points[(i + 2) % 10], points[10 + i % 2]}, middle, tone);
  }
}

void ShapeBuilder::TintMobile(int tone, float amount, bool hold) {
  Tint& tint = geometry_.tints[layer_.mobile];
  const float strength = Saturate(layer_.progress);
  tint.amount = 1 - (1 - tint.amount) * (1 - amount * strength);
  tint.color = glm::mix(tint.color, palette_[tone], tint.amount > 0 ? amount * strength / tint.amount : 1);
  tint.emission += layer_.layer.emission * strength;
  tint.alpha *= glm::mix(1.0F, layer_.alpha, strength);
  if (hold) tint.held_seconds = layer_.age;
}

glm::mat3 RandomRotation(const LiveLayer& layer, int part, float radians) {
  const glm::vec3 axis(Polar(kTurn * layer.Random(part, 90)), layer.Random(part, 91, -1, 1));
  return glm::rotate(glm::mat4(1), radians + kTurn * layer.Random(part, 92), axis);
}

}  // namespace kiln
