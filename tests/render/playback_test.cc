// Where and when an effect's parts play, and what each shape draws, before any pixel.
#include "render/effects/playback.h"

#include <gmock/gmock.h>

#include <set>

#include "render/effects/live_layer.h"
#include "render/effects/parts.h"
#include "tests/support/effect_art.h"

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
  Places points;
  for (const EffectMesh& mesh : Playback(effect, spawn, mobiles).At(seconds).meshes)
    points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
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

TEST(Envelope, EasesIntoEachKeyAsThatKeySays) {
  for (const auto& [ease, quarter] : {std::pair(Ease::kLinear, 0.25),
                                      {Ease::kIn, 0.0625},
                                      {Ease::kOut, 0.4375},
                                      {Ease::kInOut, 0.15625},
                                      {Ease::kStep, 0.0}}) {
    const Envelope envelope{{{0, 0}, {1, 1}}, {Ease::kLinear, ease}};
    EXPECT_NEAR(envelope.At(0.25), quarter, 1e-6) << kEaseNames[static_cast<int>(ease)];
    EXPECT_EQ(envelope.At(1), 1);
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

TEST(Playback, OffsetIsForwardRightAndUpAndAMirroredOneSwapsSides) {
  const VectorEnvelope offset{{Envelope::Constant(1), Envelope::Constant(2), Envelope{{{0, 0}, {1, 6}}}}};
  const Effect effect = Marker({.height = 0, .life = 2, .offset = offset});
  EXPECT_THAT(LightsOf(effect, 1), Are(Places{{2, 3, 3}}));
  EXPECT_THAT(LightsOf(effect, 1, Standing(), {.mirrored = true}), Are(Places{{2, -1, 3}}));
}

TEST(Playback, APositivePitchLiftsTheFrontAndAPositiveYawTurnsRight) {
  Layer lane = LayerOf("strip", {{"length", 4}, {"width", 0.001}, {"chevrons", 0}});
  lane.progress = lane.scale = Envelope();
  lane.rotate = {{Envelope::Constant(0), Envelope::Constant(30), Envelope::Constant(90)}};
  const glm::vec3 tip = BoundsOf(PointsOf({.layers = {lane}}, 0.1)).second - kCaster;
  EXPECT_LT(glm::distance(tip, {0, 4 * std::cos(kPi / 6), 2}), 0.1);
}

TEST(Playback, AProjectileLeavesTheBoneWhereItWasAndArrivesOnTheTargetsBody) {
  Mobiles mobiles = Standing(1);
  mobiles.bone = [](int mobile, const std::string& bone, double seconds) {
    return mobile == 0 ? glm::vec3(seconds, 0, 2) : glm::vec3(9, 0, bone == "body" ? 1 : 4);
  };
  Cue cue{.height = 0, .start = 1, .life = 2, .travel = Envelope{{{0, 0}, {1, 1}}}, .bone = {"hand"}};
  EXPECT_THAT(LightsOf(Marker(cue), 2, mobiles), Are(Places{{5, 0, 1.5}}));
  cue.to_bone = {"head"};
  EXPECT_THAT(LightsOf(Marker(cue), 2, mobiles), Are(Places{{5, 0, 3}}));
}

TEST(Playback, AChildPlaysWhereAndWhenItsParticleDies) {
  Layer parent =
      LayerOf("particles", {{"count", 1}, {"speed", 0}, {"radius", 0}, {"gravity", 2}, {"lifetime", 1}});
  parent.cue = {.height = 4, .life = 1};
  parent.children = {LayerOf("star", {{"radius", 0.001}})};
  parent.children[0].cue = {.start = 0.5, .life = 1};
  const Effect effect{.layers = {parent}};
  EXPECT_THAT(PointsOf(effect, 1.4), testing::IsEmpty());
  EXPECT_THAT(PointsOf(effect, 2.6), testing::IsEmpty());
  // It has fallen by a tile. A star is brought towards the viewer, which keeps its place on the screen.
  const glm::vec2 miss = EffectView().ToScreen(PointsOf(effect, 1.6).at(0) - kCaster - glm::vec3(0, 0, 3));
  EXPECT_LT(glm::length(miss), 0.01);
}

TEST(Playback, ParticlesTakeTheirLivesFromARangeAndHomeOnTheTarget) {
  Layer motes = LayerOf("particles",
                        {{"count", 200}, {"gravity", 0}, {"attraction", 4}, {"homing", 1}, {"size", 0.001}});
  motes.ranges["lifetime"] = {1, 3};
  motes.cue = {.life = 0.1};
  const Effect effect{.layers = {motes}};
  const auto all = static_cast<double>(PointsOf(effect, 0.1).size());
  for (const auto& [seconds, share] : {std::pair(0.99, 1.0), {1.5, 0.75}, {2.5, 0.25}, {3.0, 0.0}})
    EXPECT_NEAR(PointsOf(effect, seconds).size() / all, share, 0.08) << seconds;
  const auto [low, high] = BoundsOf(PointsOf(effect, 0.99));
  EXPECT_THAT((Places{glm::round(low * 100.0F), glm::round(high * 100.0F)}),
              Are(Places(2, kTargets[0] * 100.0F)));
}

TEST(Parts, ASpawnShowsOnlyItsPartAndAFlightLoopsAboutItsHead) {
  Effect effect{.layers = {LayerOf("star"), LayerOf("orb"), LayerOf("star")}};
  effect.layers[0].cue = {.at = Anchor::kTarget, .start = 0.7, .life = 1, .part = "hit"};
  effect.layers[1].cue = {.height = 1, .start = 0.2, .life = 0.5, .travel = Envelope(), .part = "flight"};
  effect.layers[2].cue = {.life = 0.3, .part = "cast"};
  EXPECT_THAT(PartsOf(effect), testing::ElementsAre("cast", "flight", "hit"));
  const Playback hit(effect, {.part = "hit"}, Standing());
  EXPECT_EQ(std::pair(hit.Start(), hit.End()), std::pair(0.7, 1.7));
  EXPECT_THAT(hit.At(0.25).meshes, testing::IsEmpty());
  const Flight flight = FlightOf(effect, 4);
  EXPECT_EQ(flight.speed, 8);
  EXPECT_EQ(flight.effect.repeat, 0.5);
  EXPECT_THAT(PointsOf(flight.effect, 0.6), Are(PointsOf(flight.effect, 0.1)));
}

// Returns every number that an effect hands to the renderer.
std::vector<float> DrawingOf(const Effect& effect, double seconds) {
  Mobiles mobiles = Walking();
  mobiles.bone = [](int /*mobile*/, const std::string& bone, double at) {
    return glm::vec3(Polar(5 * at, bone == "hand" ? 0.5 : 1.5), 1);
  };
  std::vector<float> numbers;
  const auto append = [&](const auto& vectors) {
    for (const auto& vector : vectors) numbers.insert(numbers.end(), &vector.x, &vector.x + vector.length());
  };
  for (const EffectMesh& mesh : Playback(effect, {}, mobiles).At(seconds).meshes) {
    append(mesh.positions), append(mesh.looks), append(mesh.grains), append(mesh.uvs);
    const EffectPaint& paint = mesh.paint;
    numbers.insert(numbers.end(), {static_cast<float>(paint.colors), paint.sampling.nearest ? 1.0F : 0,
                                   paint.picture ? paint.picture->at(0, 0).r : 0.0F});
  }
  return numbers;
}

// Returns layers in which every parameter of a shape has a chance to count.
std::vector<Layer> TrialsOf(const ShapeKind& kind) {
  Layer plain = kind.NewLayer();
  plain.cue.at = Anchor::kOrigin;
  std::vector<Layer> trials = {plain};
  if (std::ranges::count(kind.parameters, Parameter::kFile, &Parameter::type) > 0) {
    trials.push_back(plain);
    trials.back().art = StandInArt(/*has_model=*/kind.name == "mesh");
    trials.back().cue.travel = Envelope{{{0, 0}, {1, 1}}};
    trials.back().cue.arc = 2;
    trials.emplace_back(plain).cue.bone = {"weapon_tip"};
  }
  // Some count only when another is on.
  for (size_t base = 0, bases = trials.size(); base < bases; ++base) {
    for (size_t i = 0; i < kind.parameters.size(); ++i) {
      const Parameter& other = kind.parameters[i];
      if (other.type == Parameter::kNumber && other.default_value != 0) continue;
      trials.push_back(trials[base]);
      trials.back().parameters[i] = std::min(other.max, 2.0F);
    }
  }
  return trials;
}

TEST(Shapes, EveryParameterChangesTheDrawingAndNoExtremeBreaksIt) {
  // The reader of a picture's file uses these.
  const std::set<std::string_view> read_on_loading = {"picture", "model", "columns", "rows", "frames"};
  for (const ShapeKind& kind : AllShapes()) {
    for (size_t i = 0; i < kind.parameters.size() && kind.name != "tint"; ++i) {
      const Parameter& parameter = kind.parameters[i];
      SCOPED_TRACE(testing::Message() << kind.name << '.' << parameter.name);
      bool matters = read_on_loading.contains(parameter.name);
      for (Layer layer : TrialsOf(kind)) {
        std::vector<std::vector<float>> drawings;
        for (const float value : {parameter.min, parameter.max}) {
          layer.parameters[i] = value;
          drawings.push_back(DrawingOf({.layers = {layer}}, 0.83 * kind.life));
          ASSERT_TRUE(std::ranges::all_of(drawings.back(), [](float x) { return std::isfinite(x); }));
        }
        matters = matters || drawings[0] != drawings[1];
      }
      EXPECT_TRUE(matters);
    }
  }
}

}  // namespace
}  // namespace kiln
