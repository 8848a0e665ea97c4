// Where and when an effect's parts play, and what each shape draws, before any pixel.
#include "render/effects/playback.h"

#include <gmock/gmock.h>

#include <set>

#include "render/effects/live_layer.h"

namespace kiln {
namespace {

using Places = std::vector<glm::vec3>;

constexpr glm::vec3 kCaster(1, 1, 0);
// To its east, and then south of that.
const Places kTargets = {{5, 1, 0}, {5, 4, 0}, {1, 7, 0}};

Mobiles Standing(int targets = 3) {
  return {targets,
          [](int mobile, double /*seconds*/) { return mobile == 0 ? kCaster : kTargets[mobile - 1]; }};
}

// The caster walks north at a tile a second.
Mobiles Walking() {
  return {1, [](int mobile, double seconds) {
            return mobile == 0 ? kCaster - glm::vec3(0, seconds, 0) : kTargets[0];
          }};
}

// Lights share their cues with layers, and are plain points.
Effect Marker(const Cue& cue) { return {.lights = {{.cue = cue, .intensity = Envelope{{{0, 10'000}}}}}}; }

Places LightsOf(const Effect& effect, double seconds, const Mobiles& mobiles = Standing(),
                const Spawn& spawn = {}) {
  Places places;
  for (const PointLight& light : Playback(effect, spawn, mobiles).At(seconds).lights)
    places.push_back(light.position);
  return places;
}

MATCHER_P(Are, wanted, "") {
  for (const glm::vec3& place : arg)
    *result_listener << '(' << place.x << ", " << place.y << ", " << place.z << ") ";
  return std::equal(arg.begin(), arg.end(), wanted.begin(), wanted.end(),
                    [](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < 1e-3; });
}

Layer LayerOf(const char* kind, const std::vector<std::pair<const char*, float>>& parameters = {}) {
  Layer layer = FindShape(kind)->NewLayer();
  for (const auto& [name, value] : parameters) layer.parameters[layer.kind->IndexOf(name)] = value;
  return layer;
}

Places PointsOf(const Effect& effect, double seconds, const Mobiles& mobiles = Standing(),
                const Spawn& spawn = {}) {
  const EffectGeometry sketch = Playback(effect, spawn, mobiles).At(seconds);
  Places points = sketch.glow.positions;
  points.insert(points.end(), sketch.solid.positions.begin(), sketch.solid.positions.end());
  return points;
}

std::pair<glm::vec3, glm::vec3> BoundsOf(const Places& points) {
  std::pair bounds(glm::vec3(INFINITY), glm::vec3(-INFINITY));
  for (const glm::vec3& point : points)
    bounds = {glm::min(bounds.first, point), glm::max(bounds.second, point)};
  return bounds;
}

TEST(Envelope, RunsStraightBetweenItsKeysAndHoldsOutsideThem) {
  const Envelope envelope{{{0.2, 1}, {0.6, 3}, {0.6, 10}, {0.8, 0}}};
  for (const auto& [t, value] :
       {std::pair(0.0F, 1.0F), {0.3, 1.5}, {0.599, 2.995}, {0.6, 10}, {0.75, 2.5}, {1, 0}}) {
    EXPECT_NEAR(envelope.At(t), value, 1e-4) << t;
  }
}

TEST(Playback, EachAnchorPlacesItsCopies) {
  struct Case {
    Anchor at;
    Places stands;
    Places arrives;
  };
  const glm::vec3 first = kTargets[0];
  for (const Case& each : std::vector<Case>{{Anchor::kOrigin, {kCaster}, {first}},
                                            {Anchor::kTarget, {first}, {first}},
                                            {Anchor::kTargets, kTargets, {first, first, first}},
                                            {Anchor::kRest, {kTargets[1], kTargets[2]}, {first, first}},
                                            {Anchor::kHop, {kCaster}, {first}},
                                            {Anchor::kFan, {kCaster, kCaster, kCaster}, kTargets},
                                            {Anchor::kChain, {kCaster, first, kTargets[1]}, kTargets}}) {
    SCOPED_TRACE(kAnchorNames[static_cast<int>(each.at)]);
    EXPECT_THAT(LightsOf(Marker({.at = each.at}), 0), Are(each.stands));
    EXPECT_THAT(LightsOf(Marker({.at = each.at, .travel = Envelope()}), 0), Are(each.arrives));
    EXPECT_EQ(LightsOf(Marker({.at = each.at}), 0, Standing(0)).size(), each.at <= Anchor::kTarget ? 1 : 0);
  }
}

TEST(Playback, ForwardIsTowardsTheFirstTargetOrAlongAHopOrElseTheCastersOwn) {
  const auto ahead = [](Anchor at) { return Marker({.at = at, .height = 2, .forward = 1}); };
  EXPECT_THAT(LightsOf(ahead(Anchor::kRest), 0), Are(Places{{6, 4, 2}, {2, 7, 2}}));
  EXPECT_THAT(LightsOf(ahead(Anchor::kFan), 0), Are(Places{{2, 1, 2}, {1.8, 1.6, 2}, {1, 2, 2}}));
  EXPECT_THAT(LightsOf(ahead(Anchor::kOrigin), 0, Standing(0)), Are(Places{{1, 2, 2}}));
  Effect larger = ahead(Anchor::kOrigin);
  larger.size = 2;
  EXPECT_THAT(LightsOf(larger, 0, Standing(), {.scale = 1.5}), Are(Places{{4, 1, 6}}));
}

TEST(Playback, SpeedDividesStartStaggerAndLifeButNotTheDelay) {
  Effect effect = Marker({.at = Anchor::kTargets, .start = 1, .stagger = 0.5, .life = 0.8});
  effect.speed = 2;
  // The copies play from 0.75, 1 and 1.25, for 0.4 each.
  for (const auto& [seconds, count] :
       {std::pair(0.74, 0), {0.75, 1}, {1.0, 2}, {1.15, 1}, {1.3, 2}, {1.64, 1}, {1.65, 0}}) {
    EXPECT_EQ(LightsOf(effect, seconds, Standing(), {.delay = 0.25}).size(), count) << seconds;
  }
  EXPECT_DOUBLE_EQ(Playback(effect, {.delay = 0.25}, Standing()).End(), 1.65);
}

TEST(Playback, TravelIsLobbedByArcAndLiftScalesTheHeight) {
  const Effect effect = Marker(
      {.height = 8, .life = 2, .travel = Envelope{{{0, 0}, {1, 1}}}, .arc = 3, .lift = {{{0, 1}, {1, 0}}}});
  EXPECT_THAT(LightsOf(effect, 0.5), Are(Places{{2, 1, 6 + 2.25}}));
  EXPECT_THAT(LightsOf(effect, 1), Are(Places{{3, 1, 4 + 3}}));
}

TEST(Playback, ACopyFollowsItsMobileUnlessItStays) {
  EXPECT_THAT(LightsOf(Marker({.start = 1, .life = 5}), 3, Walking()), Are(Places{{1, -2, 0}}));
  EXPECT_THAT(LightsOf(Marker({.start = 1, .life = 5, .stay = true}), 3, Walking()), Are(Places{{1, 0, 0}}));
}

TEST(Playback, ATrailsBitsStayWhereTheyWereShedAndOutliveIt) {
  Effect effect{.layers = {LayerOf(
                    "trail", {{"spread", 0}, {"rise", 0}, {"size", 0.001}, {"fade", 2}, {"rate", 100}})}};
  effect.layers[0].cue.life = 4;
  const auto [low, high] = BoundsOf(PointsOf(effect, 5, Walking()));
  // Those of seconds 3 to 4 are left.
  EXPECT_NEAR(high.y, 1 - 3, 0.03);
  EXPECT_NEAR(low.y, 1 - 4, 0.03);
  EXPECT_THAT(PointsOf(effect, 6, Walking()), testing::IsEmpty());
}

TEST(Playback, AParticleFallsAndBouncesAsABallDoes) {
  Effect effect{
      .layers = {LayerOf("particles",
                         {{"count", 1}, {"speed", 0}, {"size", 0.001}, {"gravity", 8}, {"bounce", 0.5}})}};
  effect.layers[0].cue = {.height = 4, .life = 10};
  // It lands after 1 s at 8 a second, and leaves at 4.
  for (const auto& [seconds, height] :
       {std::pair(0.5, 3.0), {1, 0}, {1.5, 1}, {2, 0}, {2.25, 0.25}, {4, 0}}) {
    EXPECT_NEAR(PointsOf(effect, seconds).at(0).z, height, 0.01) << seconds;
  }
}

TEST(Playback, ScaleFlatScaleProgressAndSpinShapeALayer) {
  Layer lane = LayerOf("strip", {{"length", 4}, {"width", 1}, {"chevrons", 0}});
  lane.cue.life = 2;
  lane.scale = Envelope{{{0, 0}, {1, 4}}};
  lane.flat_scale = Envelope{{{0, 1.5}}};
  lane.progress = Envelope{{{0, 0}, {1, 1}}};
  lane.spin_degrees = 90;
  // Halfway, it is 4 x 2 x 1.5 x 0.5 long and 3 wide, and has turned from east to south.
  const auto [low, high] = BoundsOf(PointsOf({.layers = {lane}}, 1));
  EXPECT_NEAR(high.y - kCaster.y, 6, 0.01);
  EXPECT_NEAR(high.x - low.x, 3, 0.2);
}

TEST(Playback, ReshapeAndTheSeedChangeWhatIsRandom) {
  Layer bolt = LayerOf("bolt");
  bolt.progress = Envelope();
  bolt.reshape = 0.1;
  const Effect effect{.layers = {bolt}};
  EXPECT_TRUE(PointsOf(effect, 0.11) == PointsOf(effect, 0.19));
  EXPECT_FALSE(PointsOf(effect, 0.19) == PointsOf(effect, 0.21));
  EXPECT_FALSE(PointsOf(effect, 0.11) == PointsOf(effect, 0.11, Standing(), {.seed = 1}));
}

TEST(Playback, LapsOverlapAndOnlyARunningLoopHasEarlierOnes) {
  Effect effect = Marker({.start = 0.2, .life = 2.5});
  effect.repeat = 1;
  for (const auto& [seconds, fresh, running] :
       {std::tuple(0.1, 0, 2), {0.3, 1, 3}, {1.3, 2, 3}, {100.3, 3, 3}, {100.8, 2, 2}}) {
    EXPECT_EQ(LightsOf(effect, seconds).size(), fresh) << seconds;
    EXPECT_EQ(LightsOf(effect, seconds, Standing(), {.running = true}).size(), running) << seconds;
  }
}

TEST(Playback, TargetsAreStruckAsTheEffectReachesThem) {
  Effect effect{.layers = {LayerOf("orb"), LayerOf("star")}};
  effect.layers[0].cue = {.life = 0.5, .travel = Envelope()};
  effect.layers[1].cue = {.at = Anchor::kTargets, .start = 0.6, .stagger = 0.2};
  EXPECT_DOUBLE_EQ(Playback(effect, {}, Standing()).StrikeOf(1), 0.5);
  EXPECT_DOUBLE_EQ(Playback(effect, {.delay = 1}, Standing()).StrikeOf(3), 2);
  effect.strike = 0.1;
  EXPECT_DOUBLE_EQ(Playback(effect, {}, Standing()).StrikeOf(1), 0.1);
}

TEST(Shapes, EveryParameterChangesTheDrawingAndNoExtremeBreaksIt) {
  for (const ShapeKind& kind : AllShapes()) {
    for (size_t i = 0; i < kind.parameters.size() && kind.name != "tint"; ++i) {
      const Parameter& parameter = kind.parameters[i];
      SCOPED_TRACE(testing::Message() << kind.name << '.' << parameter.name);
      bool matters = false;
      // Some count only with a switch on, or with no hop.
      for (size_t other = 0; other <= kind.parameters.size(); ++other) {
        Layer layer = kind.NewLayer();
        if (other < kind.parameters.size() && kind.parameters[other].type == Parameter::kNumber) continue;
        if (other < kind.parameters.size())
          layer.parameters[other] = std::min(kind.parameters[other].max, 2.0F);
        layer.cue.at = Anchor::kOrigin;
        std::vector<std::pair<Places, Places>> drawings;
        for (const float value : {parameter.min, parameter.max}) {
          layer.parameters[i] = value;
          const Effect effect{.layers = {layer}};
          const Places points = PointsOf(effect, 0.83 * kind.life);
          for (const glm::vec3& point : points) ASSERT_TRUE(std::isfinite(point.x + point.y + point.z));
          drawings.emplace_back(points, Playback(effect, {}, Standing()).At(0.83 * kind.life).glow.looks);
        }
        matters = matters || drawings[0] != drawings[1];
      }
      EXPECT_TRUE(matters);
    }
  }
}

}  // namespace
}  // namespace kiln
