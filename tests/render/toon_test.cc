// Effects as pixels, on plain blocks for characters.
#include <set>

#include "render/effects/shape.h"
#include "render/effects/vignette.h"
#include "render/gl/download.h"
#include "render/toon/character.h"
#include "render/toon/toon_movie.h"
#include "tests/render/shapes.h"
#include "tests/support/effect_art.h"

namespace kiln {
namespace {

using Light = Grid<glm::vec4>;

constexpr glm::ivec2 kSize(200, 160);
constexpr Palette kFire = {{{1, 0.9, 0.6}, {1, 0.6, 0.2}, {0.8, 0.25, 0.04}, {0.4, 0.07, 0.03}}};

Palette Flat(glm::vec3 color) { return {color, color, color, color}; }

// A block that rises by a tile in each second of its cast, whose impact is at 0.5, and of its flinch.
std::shared_ptr<const Character> Dummy(bool textured = false) {
  Material paint{.base_color = glm::vec4(0.5, 0.5, 0.5, 1)};
  if (textured) paint.maps[kBaseMap].image = std::make_shared<Image>(2, 2, Rgba{0, 255, 0, 255});
  const Clip rise{.curves = {{.times = {0, 1}, .values = {0, 0, 0, 0, 1, 0}}}};
  return std::make_shared<Character>(
      ModelOf(Cuboid({-0.25, 0, -0.25}, {0.25, 1.8, 0.25}), {paint}), glm::dmat4(1),
      std::map<std::string, Action>{{"cast", {rise, 0.5}}, {"flinch", {rise}}});
}

Performance Show(Effect effect, const Staging& staging = {.clip = "idle", .targets = 0}) {
  return {.effect = std::move(effect), .staging = staging, .caster = Dummy(), .target = Dummy()};
}

// Keeps one vignette's movie, at 100 frames a second.
class Stage {
 public:
  explicit Stage(Performance show, const StageOptions& setting = {}, bool transparent = false)
      : vignette_(std::move(show), setting.projection),
        movie_(NewToonMovie(TestDevice(), {{&vignette_}}, {1, 1}, {kSize, 100, transparent}, setting)) {}

  Light At(int frame) {
    download_.Start(movie_->Draw(frame));
    Must(TestDevice().CheckHealth());
    return download_.Finish();
  }

 private:
  Vignette vignette_;
  std::unique_ptr<Movie> movie_;
  gl::Download download_;
};

Light Alone(Effect effect, int frame = 10) {
  Performance show = Show(std::move(effect));
  show.shows_characters = false;
  return Stage(std::move(show), {}, /*transparent=*/true).At(frame);
}

int Differing(const Light& a, const Light& b, float by = 0.02F) {
  int count = 0;
  for (size_t i = 0; i < a.cells.size(); ++i) count += glm::distance(a.cells[i], b.cells[i]) > by ? 1 : 0;
  return count;
}

// A disc that holds its size and its alpha.
Layer Disc(glm::vec3 color, float alpha, float height = 1, float forward = 0) {
  Layer disc = FindShape("disc")->NewLayer();
  disc.cue = {.height = height, .forward = forward, .life = 10, .palette = Flat(color)};
  disc.scale = Envelope();
  disc.alpha = Envelope{{{0, alpha}}};
  disc.emission = 1;
  return disc;
}

glm::vec4 Middle(const Light& picture) { return picture.at(kSize.x / 2, kSize.y / 2); }

TEST(Shapes, EachDrawsSomethingAndNoTwoDrawTheSame) {
  const Staging staging{.clip = "idle", .allies = true};
  const Light nothing = Stage(Show({}, staging)).At(0);
  std::vector<Light> pictures;
  for (const ShapeKind& kind : AllShapes()) {
    if (kind.name == "loop") continue;
    const Layer layer = ShowingLayerOf(kind, 1);
    const Light picture = Stage(Show({.palette = kFire, .layers = {layer}}, staging)).At(45);
    EXPECT_GT(Differing(picture, nothing, 0.1F), 40) << kind.name;
    for (const Light& other : pictures) {
      EXPECT_GT(Differing(picture, other, 0.1F),
                std::max(Differing(picture, nothing, 0.1F), Differing(other, nothing, 0.1F)) / 2)
          << kind.name;
    }
    pictures.push_back(picture);
  }
  EXPECT_EQ(pictures.size(), 38);
}

TEST(Shapes, EachLoopsWithNoJumpAndRepeatsExactly) {
  for (const ShapeKind& kind : AllShapes()) {
    // A bolt takes a new form at each reshape, and a stroke is struck anew.
    if (kind.name == "bolt" || kind.is_stroke) continue;
    Layer layer = kind.NewLayer();
    layer.cue.at = Anchor::kOrigin;
    Stage stage(Show({.palette = kFire, .layers = {layer}, .repeat = 0.7}));
    int usual = 0;
    for (const int frame : {10, 23, 36, 51})
      usual = std::max(usual, Differing(stage.At(frame), stage.At(frame + 1)));
    EXPECT_LE(Differing(stage.At(69), stage.At(70)), 1.5 * usual + 12) << kind.name;
    EXPECT_LE(Differing(stage.At(13), stage.At(13 + 5 * 70)), 2) << kind.name;
  }
}

TEST(Shapes, AStrokeMovesInEachLap) {
  for (const char* name : {"arc", "slash", "streak"}) {
    Layer layer = FindShape(name)->NewLayer();
    layer.cue = {.height = 1, .life = 1};
    EXPECT_GT(
        Differing(Alone({.layers = {layer}, .repeat = 1}, 105), Alone({.layers = {layer}, .repeat = 1}, 180)),
        40)
        << name;
  }
}

TEST(Shapes, AsASolidEachHidesAllThatItsGlowWouldVeil) {
  for (const char* name : {"sphere", "dome", "cloud", "wedge", "sigil", "pillar"}) {
    Layer layer = FindShape(name)->NewLayer();
    const Light glow = Alone({.layers = {layer}}, 45);
    layer.solid = true;
    const Light nothing(kSize.x, kSize.y);
    EXPECT_GT(Differing(Alone({.layers = {layer}}, 45), nothing, 0.99F), 0.8 * Differing(glow, nothing))
        << name;
  }
}

TEST(Toon, GlowIsInFlatTonesOfItsPaletteAndHasNoOutline) {
  Layer disc = Disc({}, 1);
  disc.cue.palette = kFire;
  disc.emission = 2;
  std::set<float> greens;
  for (const glm::vec4& texel : Alone({.layers = {disc}}).cells) greens.insert(texel.g);
  EXPECT_THAT(greens, testing::Pointwise(testing::FloatNear(1e-5), {0.0F, 0.14F, 0.5F, 1.2F, 1.8F}));
}

TEST(Toon, GlowBlendsFromFarToNearWhateverTheOrderOfLayers) {
  // On the screen they overlap, and the higher is the nearer.
  const Layer far = Disc({1, 0, 0}, 0.5, 0.8);
  const Layer near = Disc({0, 1, 0}, 0.5, 1.1);
  for (const Effect& effect : {Effect{.layers = {far, near}}, Effect{.layers = {near, far}}}) {
    EXPECT_LT(glm::distance(Middle(Alone(effect)), {0.25, 0.5, 0, 0.75}), 1e-5);
  }
}

TEST(Toon, ACharacterHidesGlowBehindItAndShowsThroughGlowBeforeIt) {
  Layer floor = FindShape("wedge")->NewLayer();
  floor.parameters[floor.kind->IndexOf("span")] = 360;
  const Light bare = Stage(Show({})).At(10);
  const Light on_floor = Stage(Show({.palette = kFire, .layers = {floor}})).At(10);
  EXPECT_GT(Differing(bare, on_floor), 3000);
  EXPECT_EQ(Middle(on_floor), Middle(bare));
  const glm::vec4 veiled = Middle(Stage(Show({.layers = {Disc({1, 0, 0}, 0.25)}})).At(10));
  EXPECT_LT(glm::distance(veiled, 0.75F * Middle(bare) + glm::vec4(0.25, 0, 0, 0.25)), 1e-5);
}

TEST(Toon, ASolidIsOpaqueOutlinedLitByTheHourAndCastsAShadow) {
  Layer rock = FindShape("rock")->NewLayer();
  Performance show = Show({.palette = Flat(glm::vec3(0.8)), .layers = {rock}});
  show.shows_characters = false;
  const Light clear = Stage(show, {}, /*transparent=*/true).At(10);
  const auto row = std::span(&clear.at(0, kSize.y / 2), kSize.x);
  const auto edge = std::find_if(row.begin(), row.end(), [](glm::vec4 texel) { return texel.a > 0; });
  ASSERT_NE(edge, row.end());
  EXPECT_TRUE(
      std::all_of(row.begin(), row.end(), [](glm::vec4 texel) { return texel.a == 0 || texel.a == 1; }));
  EXPECT_LT(edge->g, (edge + 1)->g / 2);
  EXPECT_LT(Middle(Stage(show, {.hour = 22}, true).At(10)).g, Middle(clear).g / 2);
  const Light on_ground = Stage(show).At(10);
  show.effect = {};
  EXPECT_GT(Differing(on_ground, Stage(show).At(10)), Differing(clear, Light(kSize.x, kSize.y)) + 300);
}

TEST(Toon, ALightThrowsAPoolInAFewStepsAndLightsCharacters) {
  const Effect effect{.palette = Flat({1, 0, 0}),
                      .lights = {{.cue = {.height = 1, .life = 1}, .intensity = Envelope{{{0, 40'000}}}}}};
  const Light lit = Stage(Show(effect), {.hour = 22}).At(10);
  const Light unlit = Stage(Show({}), {.hour = 22}).At(10);
  EXPECT_GT(Middle(lit).r, Middle(unlit).r + 0.2);
  EXPECT_EQ(Middle(lit).g, Middle(unlit).g);
  // Of the light that each bit of ground gains for its brightness, outwards from the caster's feet.
  std::set<int> steps;
  for (int x = 0; x < kSize.x / 2 - 11; ++x) {
    const int y = kSize.y / 2 + 24;
    const float gain = (lit.at(x, y).r - unlit.at(x, y).r) / unlit.at(x, y).g;
    steps.insert(gain == 0 ? -1 : static_cast<int>(std::lround(std::log(gain / 1.55F) / std::log(2.3F))));
  }
  EXPECT_EQ(steps.size(), 5);
}

TEST(Toon, ATintRecoloursACharacterAndMayMakeItSeeThrough) {
  Layer tint = FindShape("tint")->NewLayer();
  tint.cue.at = Anchor::kOrigin;
  tint.parameters[tint.kind->IndexOf("amount")] = 1;
  tint.alpha = Envelope{{{0, 0.5}}};
  Performance show = Show({.palette = Flat({0, 0, 1}), .layers = {tint}});
  const glm::vec4 texel = Middle(Stage(show, {}, /*transparent=*/true).At(10));
  EXPECT_TRUE(texel.r == 0 && texel.g == 0 && texel.b > 0.1 && texel.a == 0.5);
  show.effect = {};
  show.caster = Dummy(/*textured=*/true);
  const glm::vec4 painted = Middle(Stage(show).At(10));
  EXPECT_TRUE(painted.r == 0 && painted.g > 0.1);
}

// Shows the same thing at every time.
struct FixedStage : StageAnimation {
  StageFrame At(double /*seconds*/) const override { return stage; }
  StageFrame stage;
};

Light InDimetric(StageFrame stage, bool transparent) {
  FixedStage fixed;
  fixed.stage = std::move(stage);
  const auto movie = NewToonMovie(TestDevice(), {{&fixed}}, {1, 1}, {kSize, 30, transparent},
                                  {22, Projection::Dimetric(64)});
  gl::Download download;
  download.Start(movie->Draw(0));
  Must(TestDevice().CheckHealth());
  return download.Finish();
}

// Returns the bounds of the pixels that differ, from the picture's middle.
Rect BoundsOfChange(const Light& a, const Light& b) {
  std::optional<Rect> bounds;
  for (int i = 0; i < kSize.x * kSize.y; ++i) {
    const Rect pixel{i % kSize.x - kSize.x / 2, i / kSize.x - kSize.y / 2, 1, 1};
    if (a.cells[i] != b.cells[i]) bounds = Union(bounds.value_or(pixel), pixel);
  }
  return bounds.value_or(Rect());
}

TEST(Toon, DrawsInAnyProjection) {
  // A tile is 64 by 32 and a unit of height is 39.19, so the block stands at (32, 16), reaches 16 to each
  // side and 8 up and down, and is 70.5 high. The pixel centres nearest to its side corners lie within it,
  // and its outline adds 1.
  const auto block = Dummy();
  const Light figure =
      InDimetric({.actors = {{block.get(), "idle", 0, {1, 0, 0}, {0, 1}}}}, /*transparent=*/true);
  const Rect bounds = BoundsOfChange(figure, Light(kSize.x, kSize.y));
  EXPECT_EQ(bounds.x, 15);
  EXPECT_EQ(bounds.right(), 49);
  EXPECT_NEAR(bounds.y, 16 - 8 - 70.5 - 1, 1);
  EXPECT_NEAR(bounds.bottom(), 16 + 8 + 1, 1);

  // A pool ends where 1.5 * (1 - distance / 2)^2 falls to 0.06, at 1.6 tiles. That is 72.4 across and 36.2
  // down.
  const Light lit = InDimetric({.effects = {.lights = {{glm::vec3(0), glm::vec3(1), 1.5F, 2}}}}, false);
  const Light unlit = InDimetric({}, false);
  EXPECT_EQ(BoundsOfChange(lit, unlit), (Rect{-72, -36, 144, 72}));
  EXPECT_NEAR(Differing(lit, unlit, 0), std::numbers::pi * 72.4 * 36.2, 20);
}

TEST(Toon, GlowIsSortedAlongTheProjectionsView) {
  // The view runs along (0.61, 0.61, 0.5), so (1, 1, 0) is nearer than (0, 0, 2). In the oblique view it is
  // not.
  EffectGeometry effects{.glow = {{0, 0, {1, 1, 0}}, {0, 3, {0, 0, 2}}}};
  EffectMesh& mesh = effects.meshes.emplace_back();
  for (uint32_t i = 0; i < 6; ++i) {
    mesh.indices.push_back(i);
    mesh.positions.emplace_back(i % 3 == 1 ? 2 : -1, i % 3 == 2 ? 2 : -1, 0);
    mesh.looks.emplace_back(0, 1, 1, 0);
    mesh.grains.emplace_back(0, 0, -1, 0);
    for (uint32_t channel = 0; channel < 3; ++channel)
      mesh.channels[channel].emplace_back(channel == i / 3 ? 1 : 0);
  }
  EXPECT_EQ(Middle(InDimetric({.effects = effects}, true)), glm::vec4(1, 0, 0, 1));
}

TEST(Vignette, TheEffectStartsOnImpactTargetsFlinchAndHitstopFreezesAll) {
  Layer disc = Disc({1, 1, 1}, 1);
  disc.cue = {.at = Anchor::kTarget, .start = 0.2, .life = 1};
  const Vignette vignette(Show({.layers = {disc}, .hitstop = {0.3, 0.25}, .shake = {0.3, 0.2, 4}}, {}), {});
  EXPECT_TRUE(vignette.At(0.69).effects.glow.empty());
  EXPECT_EQ(vignette.At(0.69).actors[1].action, "idle");
  EXPECT_FALSE(vignette.At(0.7).effects.glow.empty());
  for (const auto& [seconds, step] : {std::pair(0.7, 0), {0.8, 6}, {0.9, 6}, {1.05, 6}, {1.15, 12}}) {
    EXPECT_EQ(vignette.At(seconds).actors[1].action, "flinch");
    EXPECT_EQ(vignette.At(seconds).actors[1].step, step) << seconds;
  }
  EXPECT_EQ(vignette.At(0.79).shake, glm::ivec2(0));
  EXPECT_NEAR(glm::length(glm::vec2(vignette.At(0.8).shake)), 4, 0.7);
  EXPECT_EQ(vignette.At(1.01).shake, glm::ivec2(0));
  // It is over at 1.95, and pauses.
  EXPECT_EQ(vignette.period(), 2.5);
  EXPECT_EQ(vignette.At(2.5 * 7 + 0.8).actors[1].step, 6);
}

TEST(Vignette, AMoverLandsOnItsFirstTargetAndComesHome) {
  for (const Movement movement : {Movement::kDash, Movement::kLeap, Movement::kBlink, Movement::kSwap}) {
    const Vignette vignette(Show({.layers = {Disc({}, 1)}}, {.reach = 4, .movement = movement}), {});
    EXPECT_EQ(vignette.At(0.5).actors[0].position, glm::vec3(0));
    EXPECT_EQ(vignette.At(0.7).actors[0].position.z > 0.5, movement == Movement::kLeap);
    EXPECT_NEAR(glm::length(vignette.At(1.1).actors[0].position), 4, 0.05);
    EXPECT_EQ(vignette.At(1.1).actors[1].position == glm::vec3(0), movement == Movement::kSwap);
    EXPECT_LT(glm::length(vignette.At(vignette.period() - 0.01).actors[0].position), 1e-4);
  }
}

}  // namespace
}  // namespace kiln
