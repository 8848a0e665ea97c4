#include "render/effects/shape_builder.h"

namespace kiln::shapes {
namespace {

// Returns the knots of a jagged line that starts and ends on the straight one.
std::vector<glm::vec3> Jagged(const LiveLayer& layer, int part,
                              absl::FunctionRef<glm::vec3(float)> straight) {
  const glm::vec2 run = layer.view.ToScreen(straight(1) - straight(0));
  const int pieces = std::clamp(static_cast<int>(glm::length(run) / (0.36F * layer.size)), 3, 64);
  const glm::vec3 side = layer.view.FromScreen(
      Polar(std::atan2(run.y, run.x) + kPi / 2, layer.Scaled("jag") * (part == 0 ? 1 : 0.6F)));
  std::vector<glm::vec3> knots = {straight(0)};
  for (int i = 1; i < pieces; ++i) {
    const float zigzag = (i % 2 == 0 ? 1 : -1) * layer.Random(part, 2 * i, -0.3F, 1);
    knots.push_back(straight((i + layer.Random(part, 2 * i + 1, -0.3F, 0.3F)) / pieces) + side * zigzag);
  }
  knots.push_back(straight(1));
  return knots;
}

void Stroke(const LiveLayer& layer, std::span<const glm::vec3> knots, float width, float taper, float tone,
            ShapeBuilder& shape) {
  const int pieces = static_cast<int>(knots.size()) - 1;
  shape.Ribbon(pieces, kRim, [&](float u) {
    return Knot{knots[std::lround(u * pieces)] + 0.6F * layer.view.nearer(), width * (1 - taper * u), tone};
  });
}

void DrawBolt(const LiveLayer& layer, ShapeBuilder& shape) {
  const glm::vec3 sky = layer.origin + layer.Upright() * layer.Scaled("length");
  const std::vector<glm::vec3> trunk = Jagged(layer, 0, [&](float u) {
    return IsHop(layer.layer.cue.at) ? layer.Along(u * layer.progress, 0)
                                     : glm::mix(sky, layer.origin, u * layer.progress);
  });
  const glm::vec2 run = layer.view.ToScreen(trunk.back() - trunk.front());
  const float width = layer.Scaled("width") * layer.flat * layer.Random(0, 0, 0.8F, 1.15F);
  for (int fork = 1; fork <= layer.Count("forks"); ++fork) {
    const glm::vec3 root =
        trunk[static_cast<size_t>(layer.Random(fork, 0) * static_cast<float>(trunk.size() - 1))];
    const float angle =
        std::atan2(run.y, run.x) + (fork % 2 == 0 ? 1 : -1) * layer.Random(fork, 1, 0.5F, 1.2F);
    const glm::vec3 reach = layer.view.FromScreen(
        Polar(angle, layer.size * layer.progress * layer.Random(fork, 200, 0.5F, 1.1F)));
    Stroke(layer, Jagged(layer, fork, [&](float u) { return root + reach * u; }), 0.6F * width, 0.85F, 1,
           shape);
  }
  Stroke(layer, trunk, width, 0.15F, -0.5F, shape);
}

}  // namespace

ShapeKind Bolt() {
  return {
      .summary = "Jagged lightning with forks, along a hop, or else down from the sky. `progress` grows it.",
      .parameters = {Parameter::Length("width", 0.3, "The width of the main bolt. Forks are thinner."),
                     Parameter::Length("jag", 0.3, "How far it strays from the straight line"),
                     Parameter::Count("forks", 3, 0, 32, "The number of side branches"),
                     Parameter::Length("length", 6, "From the sky, where it has no hop")},
      .draw = DrawBolt,
      .at = Anchor::kChain,
      .height = 1,
      .life = 0.5,
      .reshape = 1 / 15.0,
      .progress = {{{0, 0.5}, {0.08, 1}}}};
}

}  // namespace kiln::shapes
