#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

// Draws a prism with a slanted cap. Its faces are clear in the middle, and its edges catch the light.
void DrawBlock(const LiveLayer& layer, ShapeBuilder& shape) {
  constexpr int kSides = 6;
  const float height = layer["height"] * layer.progress;
  const auto corner = [&](int side, int level) {
    const int part = side % kSides;
    const float rise = level == 0 ? 0 : height * layer.Random(part, 0, 0.68F, 0.86F);
    return layer.Around(kTurn * (part + layer.Random(part, 1, 0.1F, 0.4F)) / kSides,
                        layer["radius"] * (level == 0 ? 0.85F : 1), rise);
  };
  const glm::vec3 peak = layer.At({0.1F, 0.05F, 1.1F * height});
  shape.Fan({layer.origin, 3, 0.85F}, kSides, [&](int side) { return Point{corner(side, 0), 3, 0.85F}; });
  for (int side = 0; side < kSides; ++side) {
    const glm::vec2 out = layer.view.ToGround(corner(side, 0) + corner(side + 1, 0) - 2.0F * layer.origin) /
                          std::max(layer.Scaled("radius"), 1e-3F);
    // The far side is dark, so that whatever is inside stands out against it.
    const float tone = (out.y < 0 ? 2.5F : 3.6F) + 0.8F * out.x;
    const float alpha = out.y < 0 ? 0.22F : 0.85F;
    shape.Polygon({{corner(side, 0), tone + 0.9F, alpha + 0.2F},
                   {corner(side + 1, 0), tone + 0.9F, alpha + 0.2F},
                   {corner(side + 1, 1), tone - 0.5F, alpha},
                   {corner(side, 1), tone, alpha}});
    shape.Polygon({{corner(side, 1), tone - 0.6F, alpha},
                   {corner(side + 1, 1), tone - 0.6F, alpha},
                   {peak, tone - 1.2F, alpha}});
    const auto edge = [&](const glm::vec3& from, const glm::vec3& to) {
      shape.Line(1, 0.05F * layer.size, out.y < 0.5F ? 0 : 2, [&](float u) {
        return glm::mix(from, to, u) + 0.3F * layer.view.nearer() * (out.y < 0.5F ? 1.0F : 0);
      });
    };
    edge(corner(side, 1), corner(side + 1, 1));
    // Edges up the middle would hide what is inside.
    if (std::abs(layer.view.ToGround(corner(side, 0) - layer.origin).x) > 0.4F * layer.Scaled("radius"))
      edge(corner(side, 0), corner(side, 1));
  }
}

void DrawCrystal(const LiveLayer& layer, ShapeBuilder& shape) {
  if (layer.Is("block")) return DrawBlock(layer, shape);
  const int count = layer.Count("count");
  for (int i = 0; i < count; ++i) {
    const float angle = kTurn * (i + layer.Random(i, 0, 0, 0.5F)) / count;
    const float height = layer["height"] * layer.progress * layer.Random(i, 1, 0.35F, 0.65F);
    shape.Spike(layer.Around(angle, 0.8F * layer["radius"]),
                layer.Around(angle, layer["radius"] + 0.4F * height, height), 0.17F * height * layer.size,
                0.62F, 5, angle, 1.4F);
  }
}

}  // namespace

ShapeKind Crystal() {
  return {
      .summary = "A ring of cut shards, or one closed block that can be seen through. `progress` grows it.",
      .parameters = {Parameter::Switch("block", "Draws one six-sided block in place of the shards"),
                     Parameter::Length("radius", 0.7, "The radius of the ring or the block"),
                     Parameter::Length("height", 1.9, "Of the block. Shards are about half of it."),
                     Parameter::Count("count", 7, 1, 200, "Of shards")},
      .draw = DrawCrystal,
      .life = 1.2,
      .emission = 0.9,
      .alpha = {{{0.9, 1}, {1, 0}}},
      .progress = {{{0, 0.3}, {0.1, 1}}}};
}

}  // namespace kiln::shapes
