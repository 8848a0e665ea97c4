#include "render/effects/art_builder.h"

namespace kiln::shapes {
namespace {

using Path = std::vector<glm::vec3>;

// Characters are posed this often, so a path sampled any finer would have steps in it.
constexpr float kSamplesPerSecond = 60;
constexpr int kMostSamples = 48;

// Returns a Catmull-Rom curve through the points, with several pieces between each two.
Path Smoothed(const Path& points) {
  const int last = static_cast<int>(points.size()) - 1;
  const int pieces = last < 16 ? 3 : 1;
  const auto at = [&](int i) { return points[std::clamp(i, 0, last)]; };
  Path curve;
  for (int step = 0; step <= last * pieces; ++step) {
    const int i = step / pieces;
    const float s = 1.0F * (step % pieces) / pieces;
    const glm::vec3 leaving = (at(i + 1) - at(i - 1)) / 2.0F;
    const glm::vec3 arriving = (at(i + 2) - at(i)) / 2.0F;
    curve.push_back(glm::mix(at(i), at(i + 1), s * s * (3 - 2 * s)) +
                    s * (1 - s) * (leaving * (1 - s) - arriving * s));
  }
  return curve;
}

// Returns where something has been, from the tail to the head. Once the layer ends, its tail catches up.
Path HistoryOf(const LiveLayer& layer, absl::FunctionRef<glm::vec3(float)> place_at) {
  const float head = std::min(layer.age, layer.life);
  const float seconds = head - (layer.age - layer["seconds"]);
  const int samples = std::clamp(static_cast<int>(std::lround(seconds * kSamplesPerSecond)), 1, kMostSamples);
  Path path;
  for (int i = samples; i >= 0; --i) path.push_back(place_at(head - seconds * i / samples));
  return Smoothed(path);
}

// Returns the share of its width that a ribbon has at point `i` of a path, counted from its tail.
float TaperAt(const LiveLayer& layer, size_t i, const Path& path) {
  return glm::mix(1.0F, std::sqrt(1.0F * i / (path.size() - 1)), layer["taper"]);
}

// A blade sweeps the band between its tip and a point further down it, which rises to meet the tip's tail.
std::vector<ArtBuilder::Rung> BladeRungs(const LiveLayer& layer) {
  constexpr float kShortestBlade = 0.05F;
  const Path tips = HistoryOf(layer, layer.origin_at);
  const Path grips = HistoryOf(layer, layer.grip_at);
  std::vector<ArtBuilder::Rung> rungs;
  if (glm::distance(tips.back(), grips.back()) < kShortestBlade) return rungs;
  for (size_t i = 0; i < tips.size(); ++i) {
    const glm::vec3 blade = tips[i] - grips[i];
    const glm::vec3 along = UnitOr(blade, kUp) * layer.size;
    const glm::vec3 top = tips[i] + along * layer["beyond"];
    const float taper = TaperAt(layer, i, tips);
    const glm::vec3 bottom = top - along * (layer["width"] * layer.flat * taper);
    const auto shown = [&](const glm::vec3& point) {
      return layer.view.AboveGround(point + kUp * layer.view.TipOf(point - tips.back()), 0);
    };
    rungs.push_back({shown(top), shown(bottom)});
  }
  return rungs;
}

void RoundHead(std::vector<Knot>& knots) {
  const Knot head = knots.back();
  const glm::vec3 ahead = UnitOr(head.position - knots[knots.size() - 2].position, kUp);
  for (const float angle : {0.6F, 1.3F})
    knots.push_back(
        {head.position + ahead * (head.width / 2 * std::sin(angle)), head.width * std::cos(angle)});
}

std::vector<Knot> KnotsOf(const LiveLayer& layer) {
  constexpr int kHopPieces = 16;
  const bool spans_hop = IsHop(layer.layer.cue.at) && !layer.layer.cue.travel;
  Path path = spans_hop ? Path() : HistoryOf(layer, layer.origin_at);
  for (int i = 0; spans_hop && layer.age < layer.life && i <= kHopPieces; ++i)
    path.push_back(layer.Along(layer.progress * i / kHopPieces, 0));
  // A projectile's path rests at its launch until it leaves.
  const auto is_same = [](const glm::vec3& a, const glm::vec3& b) { return glm::distance(a, b) < 1e-3F; };
  path.erase(std::unique(path.begin(), path.end(), is_same), path.end());
  std::vector<Knot> knots;
  for (size_t i = 0; i < path.size() && path.size() > 1; ++i) {
    const float taper = TaperAt(layer, i, path);
    knots.push_back({path[i], layer.Scaled("width") * layer.flat * taper});
  }
  if (!knots.empty() && !layer.layer.picture) RoundHead(knots);
  return knots;
}

void DrawRibbon(const LiveLayer& layer, ShapeBuilder& shape) {
  // In a loop, the next lap's ribbon has taken over.
  if (layer.steady && layer.age >= layer.life) return;
  const ArtBuilder art(layer, shape);
  std::vector<ArtBuilder::Rung> rungs;
  if (layer.Is("blade") && layer.layer.cue.bone) rungs = BladeRungs(layer);
  const bool is_blade = !rungs.empty();
  if (const std::vector<Knot> knots = is_blade ? std::vector<Knot>() : KnotsOf(layer); !knots.empty())
    rungs = art.RungsOf(knots);
  if (!rungs.empty())
    art.Band({layer.age, layer.t}, rungs, layer["tiles"], layer.Cycles(layer["scroll"]), is_blade);
}

}  // namespace

ShapeKind Ribbon() {
  return {.summary =
              "A trail behind whatever moves the layer: its `travel`, its `bone` or its `offset`. On a hop "
              "with no `travel`, it spans the hop instead, and `progress` throws it. A picture's "
              "right-hand side is its head.",
          .parameters = WithPictureParameters(
              {Parameter::Length("width", 0.5, "Its width at its head"),
               {"seconds", 0.2, 0.01, 4, "How much of its past path shows"},
               Parameter::Share("taper", 1, "How much it narrows towards its tail"),
               Parameter::Switch("blade",
                                 "Lays it from the `bone` towards the hand, instead of facing the camera"),
               {"beyond", 0, -50, 50, "How far past that bone a blade's trail reaches"},
               {"tiles", 1, 0.01, 100, "How often the picture repeats along it"},
               {"scroll", 0, -100, 100, "The picture's widths that pass towards the tail in a second"}}),
          .draw = DrawRibbon,
          .height = 1.1,
          .life = 0.45,
          .emission = 1,
          .alpha = {},
          .progress = {},
          .lingers = "seconds"};
}

}  // namespace kiln::shapes
