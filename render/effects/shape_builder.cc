#include "render/effects/shape_builder.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

#include "render/effects/art.h"

namespace kiln {
namespace {

// Glow at or below this height lies on the ground, and is drawn before everything that stands there.
constexpr float kGroundHeight = 0.06F;
// Where a shape has no use of its own for the mask, that repeats after this many tiles.
constexpr float kMaskTiles = 2;

float ShareOf(int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); }

}  // namespace

ShapeBuilder::ShapeBuilder(const LiveLayer& layer, const Palette& palette, EffectGeometry& geometry)
    : layer_(layer), view_(layer.view), geometry_(geometry), solid_(layer.layer.solid) {
  for (int i = 0; i < 3; ++i) channels_[i] = {palette[0][i], palette[1][i], palette[2][i], palette[3][i]};
  UsePaint({});
}

void ShapeBuilder::UsePaint(EffectPaint paint, float least_emission) {
  paint.solid = solid_;
  if (layer_.layer.art) paint.mask = layer_.layer.art->mask;
  std::vector<EffectMesh>& meshes = geometry_.meshes;
  mesh_ = std::ranges::find(meshes, paint, &EffectMesh::paint) - meshes.begin();
  if (mesh_ == meshes.size()) meshes.push_back({std::move(paint)});
  emission_ = std::max(layer_.layer.emission, least_emission);
}

uint32_t ShapeBuilder::AddVertex(const Point& point, float fade) {
  EffectMesh& to = mesh();
  const glm::vec3& position = point.position;
  // A ground that is seen edge on hides nothing, so what lies beneath it is pressed up to it.
  const float floor = view_.is_level() ? std::min(view_.TipOf(position - layer_.origin), 0.0F) : -INFINITY;
  to.positions.emplace_back(position.x, position.y, std::max(position.z, floor));
  if (solid_) to.normals.push_back(point.normal);
  Grain grain = point.grain.value_or(Grain());
  if (!point.grain && layer_.dissolve > 0)
    grain.at =
        0.5F + view_.ToScreen(position - layer_.origin) * glm::vec2(1, -1) / (kMaskTiles * layer_.size);
  to.looks.emplace_back(point.tone + layer_.tone_shift, solid_ ? fade : point.alpha * fade, emission_,
                        grain.wisps ? 1 : 0);
  // The cut ends above 1, so that white goes too.
  to.grains.emplace_back(grain.at, glm::mix(grain.cut, std::max(grain.cut, 1.001F), layer_.dissolve),
                         grain.shade);
  for (int i = 0; i < 3; ++i) to.channels[i].push_back(channels_[i]);
  if (to.has_own_colors()) {
    to.colors.push_back(point.color);
    to.uvs.push_back(point.uv);
  }
  return to.positions.size() - 1;
}

void ShapeBuilder::AddTriangle(uint32_t a, uint32_t b, uint32_t c, std::optional<glm::vec3> at) {
  EffectMesh& to = mesh();
  const auto first_index = static_cast<uint32_t>(to.indices.size());
  to.indices.insert(to.indices.end(), {a, b, c});
  if (solid_) return;
  const std::vector<glm::vec3>& points = to.positions;
  geometry_.glow.push_back({mesh_, first_index, at ? *at : (points[a] + points[b] + points[c]) / 3.0F,
                            std::max({points[a].z, points[b].z, points[c].z}) <= kGroundHeight});
}

void ShapeBuilder::Patch(int columns, int rows, absl::FunctionRef<Point(float, float)> point_at) {
  for (int column = 0; column <= columns; ++column) {
    for (int row = 0; row <= rows; ++row) {
      const uint32_t last = AddVertex(point_at(ShareOf(column, columns), ShareOf(row, rows)), layer_.alpha);
      if (column == 0 || row == 0) continue;
      const uint32_t first = last - rows - 2;
      const glm::vec3 middle = (mesh().positions[first] + mesh().positions[last]) / 2.0F;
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
  const uint32_t first = mesh().positions.size();
  for (const Point& corner : corners) AddVertex(corner, layer_.alpha);
  for (uint32_t i = 2; i < corners.size(); ++i)
    AddTriangle(first, first + i - 1, first + i, corners.begin()->position);
}

void ShapeBuilder::Mesh(std::span<const uint32_t> indices, size_t points,
                        absl::FunctionRef<Point(size_t)> point_at) {
  const uint32_t first = mesh().positions.size();
  for (size_t i = 0; i < points; ++i) AddVertex(point_at(i), solid_ ? 1 : layer_.alpha);
  for (size_t i = 0; i + 2 < indices.size(); i += 3)
    AddTriangle(first + indices[i], first + indices[i + 1], first + indices[i + 2]);
}

std::vector<glm::vec3> ShapeBuilder::WidthsOf(std::span<const Knot> knots) const {
  const int pieces = static_cast<int>(knots.size()) - 1;
  // A band on the ground is foreshortened with it.
  const bool lies = !view_.is_level() && std::ranges::all_of(knots, [](const Knot& knot) {
    return knot.position.z <= kGroundHeight;
  });
  const auto normal_of = [&](int piece) {
    piece = std::clamp(piece, 0, pieces - 1);
    const glm::vec3 step = knots[piece + 1].position - knots[piece].position;
    const glm::vec2 run = lies ? view_.ToGround(step) : view_.ToScreen(step);
    return UnitOr(glm::vec2(-run.y, run.x), {1, 0});
  };
  std::vector<glm::vec3> widths;
  for (int i = 0; i <= pieces; ++i) {
    // Joints are mitred, so that a corner is as wide as the rest.
    const glm::vec2 mean = (normal_of(i - 1) + normal_of(i)) / 2.0F;
    const glm::vec2 width = mean * (knots[i].width / std::max(glm::dot(mean, mean), 0.4F));
    widths.push_back(lies ? view_.FromGround(width) : view_.FromScreen(width));
  }
  return widths;
}

void ShapeBuilder::Ribbon(int pieces, float edge, absl::FunctionRef<Knot(float)> knot_at) {
  std::vector<Knot> knots;
  for (int i = 0; i <= pieces; ++i) knots.push_back(knot_at(ShareOf(i, pieces)));
  const std::vector<glm::vec3> widths = WidthsOf(knots);
  Patch(pieces, edge > 0 ? 2 : 1, [&](float u, float v) {
    const auto i = static_cast<size_t>(std::lround(u * static_cast<float>(pieces)));
    const Knot& knot = knots[i];
    return Point{view_.AboveGround(knot.position + widths[i] * (v - 0.5F), knot.position.z),
                 v == 0.5F ? knot.tone : std::max(edge, knot.tone), knot.alpha};
  });
}

void ShapeBuilder::Line(int pieces, float width, float tone,
                        absl::FunctionRef<glm::vec3(float)> position_at) {
  Ribbon(pieces, kFlatTone, [&](float u) { return Knot{position_at(u), width, tone}; });
}

void ShapeBuilder::Flame(const glm::vec3& foot, const glm::vec3& tip, float width, int part) {
  // From the foot to the tip: how far along, the half width, the cut in the middle, and the tone. A hot foot
  // lets flames that overlap run together.
  constexpr std::array<glm::vec4, 5> kProfile = {{{-0.05, 0.25, 0.5, -1},
                                                  {0.1, 0.66, -0.7, -0.9},
                                                  {0.34, 0.8, -0.55, -0.2},
                                                  {0.72, 0.6, 0.05, 0.4},
                                                  {1.3, 0.25, 1, 1}}};
  constexpr float kEdgeCut = 0.95F;
  const glm::vec2 run = UnitOr(view_.ToScreen(tip - foot), {0, 1});
  const glm::vec2 across = glm::vec2(run.y, -run.x) * width;
  const float phase = layer_.Random(part, 80);
  const glm::vec2 start(layer_.Random(part, 81), phase - layer_.Cycles(0.8F + 0.3F * phase));
  const float lean = 0.3F * layer_.Wave(2.3F, phase);
  std::array<Point, 3 * kProfile.size()> points{};
  std::vector<uint32_t> indices;
  for (uint32_t i = 0; i < points.size(); ++i) {
    const glm::vec4& row = kProfile[i / 3];
    const float side = static_cast<float>(i % 3) - 1;
    const glm::vec3 axis = glm::mix(foot, tip, row.x);
    points[i] = {.position = view_.AboveGround(
                     axis + view_.FromScreen(across * (side * row.y + lean * row.x * row.x)), foot.z),
                 .tone = row.w,
                 .grain = Grain{start + glm::vec2(0.32F * side * row.y, 0.42F * row.x),
                                side == 0 ? row.z : std::max(row.z, kEdgeCut), 3.3F, /*wisps=*/true}};
    if (i >= 3 && i % 3 == 1) {
      // The cells are split alike on both sides, or the flame would be lopsided.
      indices.insert(indices.end(), {i, i - 3, i - 4, i, i - 4, i - 1, i, i - 3, i - 2, i, i - 2, i + 1});
    }
  }
  const uint32_t first = mesh().positions.size();
  for (const Point& point : points) AddVertex(point, layer_.alpha);
  for (size_t i = 0; i < indices.size(); i += 3)
    AddTriangle(first + indices[i], first + indices[i + 1], first + indices[i + 2], points[4].position);
}

Point ShapeBuilder::OnBall(const glm::vec3& middle, float radius, glm::vec2 out) const {
  if (!solid_) return {view_.Beside(middle + radius * view_.nearer(), radius * out)};
  // Only the near half is built. It is all that shows, and casts about as much shadow as the whole.
  const glm::vec3 bulge = 0.7F * std::sqrt(std::max(1 - glm::dot(out, out), 0.0F)) * view_.nearer();
  const glm::vec3 flat = view_.FromScreen(out);
  return {.position = view_.AboveGround(middle + radius * (flat + bulge), middle.z),
          .normal = flat - view_.nearer() * view_.NearnessOf(flat) + bulge};
}

void ShapeBuilder::Billow(const glm::vec3& middle, float radius, float tone, float alpha, float worn,
                          int part) {
  // The lumps reach past the radius as far as the bays between them fall short of it.
  constexpr float kReach = 1.35F;
  constexpr int kCorners = 8;
  const glm::vec2 start(layer_.Random(part, 80), layer_.Random(part, 81) - 0.3F * worn);
  const glm::vec2 roll = Polar(layer_.Random(part, 82, -1.2F, 1.2F) * worn);
  const auto point_at = [&](glm::vec2 out, float cut) {
    Point point = OnBall(middle, kReach * radius, out);
    point.tone = tone - 1 - (solid_ ? 0.6F : 1.2F) * out.y;
    point.alpha = alpha;
    point.grain = {start + 0.36F * Turned(out, roll), glm::mix(cut, 1.05F, worn * worn), 1.5F};
    return point;
  };
  Fan(point_at({0, 0}, -0.85F), kCorners,
      [&](int i) { return point_at(Polar(kTurn * ShareOf(i, kCorners)), 1); });
}

float ShapeBuilder::ShadeOf(const glm::vec3& normal) const {
  const glm::vec2 on_screen = view_.ToScreen(normal);
  return (solid_ ? 0.6F : 1.2F) * (on_screen.x - 0.5F * on_screen.y);
}

void ShapeBuilder::Facet(std::initializer_list<glm::vec3> corners, const glm::vec3& inner, float tone) {
  const glm::vec3* points = corners.begin();
  glm::vec3 normal = UnitOr(glm::cross(points[1] - points[0], points[2] - points[0]), kUp);
  if (glm::dot(normal, points[0] - inner) < 0) normal = -normal;
  if (!solid_ && view_.NearnessOf(normal) <= 0) return;
  tone += ShadeOf(normal);
  const uint32_t first = mesh().positions.size();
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
  const auto point_at = [&](glm::vec2 out, float darker) {
    Point point = OnBall(middle, radius * FadeScale(), out);
    point.tone = tone + darker;
    point.alpha = alpha;
    return point;
  };
  if (solid_)
    return Patch(10, 3,
                 [&](float u, float v) { return point_at(Polar(kTurn * u, std::sin(v * kPi / 2)), 0); });
  Fan(point_at({-0.25F, 0.35F}, -0.7F), 14,
      [&](int i) { return point_at(Polar(kTurn * ShareOf(i, 14)), 0.8F); });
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

void ShapeBuilder::TintMobile(int tone, float amount) {
  Tint& tint = geometry_.tints[layer_.mobile];
  const float strength = Saturate(layer_.progress);
  tint.amount = 1 - (1 - tint.amount) * (1 - amount * strength);
  const glm::vec3 color(channels_[0][tone], channels_[1][tone], channels_[2][tone]);
  tint.color = glm::mix(tint.color, color, tint.amount > 0 ? amount * strength / tint.amount : 1);
  tint.emission += layer_.layer.emission * strength;
  tint.alpha *= glm::mix(1.0F, layer_.alpha, strength);
}

glm::mat3 RandomRotation(const LiveLayer& layer, int part, float radians) {
  const glm::vec3 axis(Polar(kTurn * layer.Random(part, 90)), layer.Random(part, 91, -1, 1));
  return glm::rotate(glm::mat4(1), radians + kTurn * layer.Random(part, 92), axis);
}

}  // namespace kiln
