// Scenes of simple solids, whose positions, order and shadows can be worked out on paper.
#include <numeric>

#include "render/gl/download.h"
#include "render/scene/gbuffer.h"
#include "render/scene/scene_movie.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

constexpr glm::ivec2 kSize(320, 240);

Material Matte(glm::vec3 color = glm::vec3(1)) {
  return {.base_color = {color, 1}, .metallic = 0, .specular = 0};
}

Figure FigureOf(std::vector<Primitive> parts, const Material& material = Matte(),
                const BakeOptions& options = {}) {
  return {{{Bake(ModelOf(std::move(parts), {material}), options)}}};
}

// From the game's axes.
std::vector<Primitive> Block(glm::vec3 low, glm::vec3 high) {
  return Cuboid({low.x, low.z, low.y}, {high.x, high.z, high.y});
}

// One figure at the origin, on white ground, with no light but the sun's.
Scene Stage(Figure figure) {
  return {.skylight = 0,
          .outline = 0,
          .figures = {std::move(figure), FigureOf({Floor(2)}, Matte(), {.ground = true})},
          .ground = {{1}},
          .placements = {{0}}};
}

Grid<glm::vec4> Read(const gl::Texture& texture) {
  gl::Download download;
  download.Start(texture);
  return download.Finish();
}

std::unique_ptr<Movie> MovieOf(const Scene& scene, SceneChannel channel = SceneChannel::kLit) {
  return Must(NewSceneMovie(TestDevice(), scene, {.size = kSize}, channel));
}

Grid<glm::vec4> Shoot(const Scene& scene, SceneChannel channel = SceneChannel::kLit) {
  return Read(MovieOf(scene, channel)->Draw(0));
}

// With the camera on the origin.
glm::vec4 Seen(const Grid<glm::vec4>& picture, glm::dvec3 point) {
  const glm::ivec2 pixel(
      glm::floor(glm::dvec2(16 * (point.x - point.y), 16 * (point.x + point.y) - kPx * point.z)));
  return picture.at(pixel.x + kSize.x / 2, pixel.y + kSize.y / 2);
}

// How far along a line from the origin the first sprite's shadow reaches.
double ShadowLength(Scene scene, glm::dvec2 direction) {
  const Grid<glm::vec4> shadowed = Shoot(scene);
  scene.placements[0].shadow = false;
  const Grid<glm::vec4> lit = Shoot(scene);
  double length = 0;
  for (int step = 0; step < 650; ++step) {
    const glm::dvec3 point(direction * (step / 100.0), 0);
    if (Seen(shadowed, point).g < Seen(lit, point).g / 2) length = step / 100.0;
  }
  return length;
}

std::vector<glm::dvec3> ReconstructedPositions(const Scene& scene) {
  const Cels cels(scene.figures);
  const SceneAnimator animator(scene, cels);
  GBuffer buffer(TestDevice(), cels, animator, kSize);
  const SceneState state = animator.At(0, kSize);
  buffer.Draw(state);
  std::vector<glm::uvec4> texels;
  buffer.surfaces().Read(kSize, texels);
  std::vector<glm::dvec3> positions;
  for (int i = 0; i < std::ssize(texels); ++i) {
    const glm::dvec2 pixel = state.view.corner() + glm::ivec2(i % kSize.x, i / kSize.x);
    if (texels[i].x != 0)
      positions.push_back(
          scene.figures[0].first().projection.ToGame(pixel + 0.5, glm::uintBitsToFloat(texels[i].w)));
  }
  return positions;
}

TEST(Scene, ReconstructedPositionsLieOnTheModelWithinATexel) {
  for (const Projection& projection : {Projection(), Projection::Dimetric(64)}) {
    // On a whole texel, as sprites are drawn.
    const glm::dvec3 place(41.25, -17.5, 50 / projection.px_per_unit);
    std::vector<Primitive> parts = Block({0.5, -0.5, 0}, {1.5, 0.5, 2});
    parts.push_back(Sphere({-1, 1, 0}, 0.9));
    const Scene scene{.camera = {{place + glm::dvec3(0.3, 0.8, 0)}},
                      .figures = {FigureOf(parts, Matte(), {.projection = projection})},
                      .placements = {{.route = {{place}}}}};
    const std::vector<glm::dvec3> positions = ReconstructedPositions(scene);
    EXPECT_EQ(positions.size(), CoveredTexels(scene.figures[0].first()));
    for (const glm::dvec3& position : positions) {
      const glm::dvec3 point = position - place;
      const glm::dvec3 beyond = glm::abs(point - glm::dvec3(1, 0, 1)) - glm::dvec3(0.5, 0.5, 1);
      const double to_block =
          glm::length(glm::max(beyond, 0.0)) - std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
      const double to_sphere = std::abs(glm::distance(point, {-1, 0, 1}) - 0.9);
      ASSERT_LT(std::min(to_block, to_sphere) * projection.px_per_unit, 1);
    }
  }
}

// The height at which the ray through a pixel's corner first meets a sphere of radius 1.5, or NaN.
double HeightOnSphere(int x, int y, glm::dvec3 centre) {
  const glm::dvec2 screen = glm::dvec2(x, y) - glm::dvec2(kSize / 2);
  const glm::dvec3 foot = glm::dvec3(screen.y + screen.x, screen.y - screen.x, 0) / 32.0 - centre;
  const double half_b = glm::dot(foot, glm::dvec3(std::sqrt(0.5), std::sqrt(0.5), 1));
  return (std::sqrt(half_b * half_b - 2 * (glm::dot(foot, foot) - 1.5 * 1.5)) - half_b) / 2;
}

// Which of two spheres that both cover a pixel is nearer at all of its corners.
std::optional<int> NearerSphere(int x, int y, glm::dvec3 first, glm::dvec3 second) {
  std::array<int, 2> corners{};
  for (int i = 0; i < 4; ++i) {
    const double lead =
        HeightOnSphere(x + i % 2, y + i / 2, first) - HeightOnSphere(x + i % 2, y + i / 2, second);
    if (!std::isnan(lead)) ++corners[lead > 0 ? 0 : 1];
  }
  return corners[0] == 4 ? std::optional(0) : corners[1] == 4 ? std::optional(1) : std::nullopt;
}

TEST(Scene, InterpenetratingSpritesSortPerPixelAsTheirMeshesDo) {
  const Primitive ball = Sphere({0, 1.5, 0}, 1.5);
  Scene scene{.figures = {FigureOf({ball}, Matte({1, 0, 0})), FigureOf({ball}, Matte({0, 1, 0}))},
              .placements = {{.figure = 0}, {.figure = 1, .route = {{{1, -0.25, 0}}}}}};
  for (int order = 0; order < 2; ++order, std::swap(scene.placements[0], scene.placements[1])) {
    const Grid<glm::vec4> picture = Shoot(scene, SceneChannel::kAlbedo);
    std::array<int, 2> wins{};
    for (int i = 0; i < kSize.x * kSize.y; ++i) {
      const std::optional<int> nearer = NearerSphere(i % kSize.x, i / kSize.x, {0, 0, 1.5}, {1, -0.25, 1.5});
      if (!nearer) continue;
      ASSERT_NEAR(picture.cells[i][*nearer], 1, 1e-5) << "at " << i % kSize.x << ", " << i / kSize.x;
      ++wins[*nearer];
    }
    EXPECT_GT(std::min(wins[0], wins[1]), 500);
  }
}

TEST(Scene, APillarsShadowIsAsLongAsTheSunsHeightGives) {
  Scene scene = Stage(FigureOf(Block({-0.25, -0.25, 0}, {0.25, 0.25, 2})));
  for (const double degrees : {20, 30, 45, 65}) {
    // At noon the sun is in the south. Turned, it casts along each of the other axes.
    for (const auto& [turn, away] : {std::pair(90.0, glm::dvec2(1, 0)), {180, {0, 1}}, {0, {0, -1}}}) {
      scene.sun = {degrees, turn};
      EXPECT_NEAR(ShadowLength(scene, away), 0.25 + 2 / std::tan(glm::radians(degrees)),
                  (1 + 1.5 / std::tan(glm::radians(degrees))) / kPx)
          << degrees << " degrees high, turned " << turn;
    }
  }
}

TEST(Scene, TheSunFollowsTheHour) {
  Scene scene = Stage(FigureOf(Block({-0.25, -0.25, 0}, {0.25, 0.25, 2})));
  scene.sun.noon_degrees = 90;
  // Overhead at noon, it moves 15 degrees an hour.
  for (const double hour : {8, 9, 14, 16}) {
    scene.hour = hour;
    EXPECT_NEAR(ShadowLength(scene, {hour < 12 ? -1 : 1, 0}),
                0.25 + 2 * std::tan(glm::radians(15 * std::abs(hour - 12))), 0.15);
  }
}

TEST(Scene, ALampsShadowEndsWhereItsRayOverThePillarLands) {
  Scene scene = Stage(FigureOf(Block({-0.25, -0.25, 0}, {0.25, 0.25, 1.5})));
  scene.sunlight = 0;
  for (const glm::dvec2 away : {glm::dvec2(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
    scene.lamps = {{.route = {{{away * -2.0, 3}}}, .color = glm::vec3(1), .range = 12}};
    // The far edge is 2.25 from the lamp and half as high.
    EXPECT_NEAR(ShadowLength(scene, away), 2.5, 0.15) << away.x << ", " << away.y;
    scene.lamps[0].shadows = false;
    EXPECT_EQ(ShadowLength(scene, away), 0);
  }
}

TEST(Scene, AComputeShaderCastsTheSameLampShadowsAsTheProcessor) {
  Scene scene = Stage(FigureOf({Sphere({0, 1, 0}, 0.4F, 16)}));
  scene.sunlight = 0;
  for (int i = 0; i < 6; ++i)
    scene.placements.push_back(
        {.route = {.points = {{2 * std::cos(i), 2 * std::sin(i), 0.1 * i}}, .circle = 0.2 * (i % 2)}});
  scene.lamps = {{.route = {{{0.7, -0.6, 2.2}}}, .range = 9}, {.route = {{{0, 0, 1}}}, .range = 3}};
  const auto [plain, computed] = BothWays([&] { return Shoot(scene); });
  for (Lamp& lamp : scene.lamps) lamp.shadows = false;
  const auto count_unlike = [&, &reference = plain](const Grid<glm::vec4>& picture) {
    return std::inner_product(picture.cells.begin(), picture.cells.end(), reference.cells.begin(), 0,
                              std::plus(), std::not_equal_to());
  };
  EXPECT_GT(count_unlike(Shoot(scene)), 2000);
  // A GPU may round a ray into the next bin.
  EXPECT_LE(count_unlike(computed), 10);
}

TEST(Scene, LightPassesBehindASpritesBackHeight) {
  Scene scene = Stage(FigureOf(Block({-0.5, -0.5, 2}, {0.5, 0.5, 2.2})));
  scene.sun = {45, 90};
  Scene lamplit = scene;
  lamplit.sunlight = 0;
  lamplit.lamps = {{.route = {{{-2, 0, 4}}}, .color = glm::vec3(1), .range = 12}};
  for (const Grid<glm::vec4>& picture : {Shoot(scene), Shoot(lamplit)}) {
    const float beside = Seen(picture, {2.1, 1.5, 0}).g;
    EXPECT_EQ(Seen(picture, {2.1, 0, 0}).g, 0);
    // Beneath the slab, and on the ground that lies behind it on the screen.
    for (const glm::dvec3 lit : {glm::dvec3(0.5, 0, 0), {-0.4, -1.5, 0}})
      EXPECT_GT(Seen(picture, lit).g, 0.9 * beside);
  }
}

TEST(Scene, MatteGroundFollowsLambertsLaw) {
  Scene scene = Stage(FigureOf({Floor(0.5)}));
  scene.sun.noon_degrees = 30;
  EXPECT_NEAR(Seen(Shoot(scene), {2, 2, 0}).g, SkyAt(12).sunlight.g / 2, 0.01);
}

// The brightest texel of a ball in the sun, and how many have half as much red.
std::pair<glm::vec4, int> Highlight(const Material& material) {
  Scene scene = Stage(FigureOf({Sphere({0, 1.5, 0}, 1.5)}, material));
  scene.ground.clear();
  const Grid<glm::vec4> picture = Shoot(scene);
  const glm::vec4 peak = *std::max_element(picture.cells.begin(), picture.cells.end(),
                                           [](glm::vec4 a, glm::vec4 b) { return a.r < b.r; });
  return {peak, std::count_if(picture.cells.begin(), picture.cells.end(),
                              [&](glm::vec4 texel) { return texel.r > peak.r / 2; })};
}

TEST(Scene, RoughnessSpreadsAHighlightAndMetalTintsIt) {
  const auto [paint, paint_area] =
      Highlight({.base_color = {1, 0.1, 0, 1}, .metallic = 0, .roughness = 0.2F});
  const auto [smooth, smooth_area] = Highlight({.base_color = {1, 0.1, 0, 1}, .roughness = 0.2F});
  const auto [rough, rough_area] = Highlight({.base_color = {1, 0.1, 0, 1}, .roughness = 0.6F});
  EXPECT_GT(paint.g / paint.r, 0.6);
  EXPECT_NEAR(smooth.g / smooth.r, 0.1, 0.02);
  EXPECT_GT(smooth.r, 10 * rough.r);
  EXPECT_GT(rough_area, 10 * smooth_area);
}

TEST(Scene, EmissionIsAddedOnTopInItsHours) {
  Material ember = Matte();
  ember.emissive = {1, 0.5, 0};
  ember.emissive_strength = 3;
  Scene scene = Stage(FigureOf(Block({-1, -1, 0}, {1, 1, 1}), ember));
  const glm::vec4 glowing = Seen(Shoot(scene), {0, 0, 1});
  scene.placements[0].lit = {18, 6};
  EXPECT_LT(glm::distance(glowing - Seen(Shoot(scene), {0, 0, 1}), {3, 1.5, 0, 0}), 0.02);
}

// The share of its light that the outline leaves at a point.
float LeftByOutline(Scene scene, glm::dvec3 point) {
  scene.skylight = 1;
  const float plain = Seen(Shoot(scene), point).g;
  scene.outline = 0.5F;
  return Seen(Shoot(scene), point).g / plain;
}

TEST(Scene, AFigureKeepsItsOutlineBesideAWallWhosePiecesShowNoSeam) {
  // A board a tenth of a tile before a wall of three pieces, which meet at x = -0.5 and 0.5.
  Scene scene = Stage(FigureOf(Block({-0.25, 0.1, 0}, {0.28, 0.125, 1})));
  scene.figures.push_back(FigureOf(Block({-0.5, -0.25, 0}, {0.5, 0, 3})));
  for (const double x : {-1, 0, 1}) scene.placements.push_back({.figure = 2, .route = {{{x, 0, 0}}}});
  // Its sides land on the screen at x = 16 * (-0.25 - 0.125) = -6 and 16 * (0.28 - 0.1) = 2.9.
  EXPECT_NEAR(LeftByOutline(scene, {-0.22, 0.125, 0.6}), 0.5, 0.01);
  EXPECT_NEAR(LeftByOutline(scene, {0.27, 0.125, 0.6}), 0.5, 0.01);
  EXPECT_EQ(LeftByOutline(scene, {0, 0.125, 0.6}), 1);
  for (const double x : {0.47, 0.53}) EXPECT_EQ(LeftByOutline(scene, {x, 0, 2}), 1);
}

TEST(Scene, AFrameDependsOnItsNumberAlone) {
  Scene scene = Stage(FigureOf(Block({-0.25, -0.25, 0}, {0.25, 0.25, 2})));
  scene.figures.push_back(FigureOf({Floor(2)}, Matte({1, 0, 0}), {.ground = true}));
  scene.map = {"x x", "xxx", " x "};
  scene.ground.push_back({.figure = 2, .marks = "x", .ragged = 1});
  scene.camera = {.points = {{-5, 3, 0}, {5, -3, 0}}, .seconds = 1};
  scene.placements.push_back({.route = {.circle = 2, .seconds = 1}, .lamps = {{.route = {{{0, 1, 1}}}}}});
  scene.lamps = {{.route = {{{1, 3, 1}}}, .flicker = 0.5}, {.route = {{{-8, 9, 1}}}}};
  const std::unique_ptr<Movie> forwards = MovieOf(scene);
  std::vector<Grid<glm::vec4>> frames(16);
  for (int frame = 0; frame < 16; ++frame) frames[frame] = Read(forwards->Draw(frame));
  EXPECT_FALSE(frames[0].cells == frames[1].cells);
  const std::unique_ptr<Movie> shuffled = MovieOf(scene);
  for (const int frame : {9, 8, 15, 2, 2, 7, 0}) {
    EXPECT_TRUE(Read(shuffled->Draw(frame)).cells == frames[frame].cells) << "frame " << frame;
  }
}

TEST(Scene, ARaisedRaggedLayerHasTheShapeOfALevelOne) {
  Scene scene = Stage(FigureOf({Floor(2)}, Matte({1, 0, 0}), {.ground = true}));
  scene.placements.clear();
  scene.map = {"xx.", "xxx"};
  scene.ground.push_back({.figure = 0, .marks = "x", .ragged = 0.5});
  const Grid<glm::vec4> level = Shoot(scene, SceneChannel::kAlbedo);
  for (const double texels : {0.2, 0.45, 2.7}) {
    scene.ground.back().z = texels / kPx;
    const Grid<glm::vec4> raised = Shoot(scene, SceneChannel::kAlbedo);
    const size_t shift = std::lround(texels) * kSize.x;
    int differing = 0;
    for (size_t i = shift; i < level.cells.size(); ++i)
      differing += level.cells[i] != raised.cells[i - shift] ? 1 : 0;
    EXPECT_LE(differing, 2) << texels;
  }
}

TEST(Track, KeepsAnEvenSpeedAndFacesTheWayThatItGoes) {
  Route route{
      .points = {{0, 0, 0}, {3, 0, 0}, {3, 1, 0}}, .seconds = 4, .repeat = Route::kBounce, .smooth = false};
  const Track track(route);
  for (const auto& [seconds, place, bearing] : {std::tuple(1.0, glm::dvec3(1, 0, 0), 90),
                                                {3.5, {3, 0.5, 0}, 180},
                                                {4.5, {3, 0.5, 0}, 0},
                                                {6, {2, 0, 0}, 270},
                                                {9, {1, 0, 0}, 90}}) {
    EXPECT_LT(glm::distance(track.At(seconds).position, place), 1e-9) << seconds;
    EXPECT_NEAR(std::remainder(track.At(seconds).bearing.value() - bearing, 360), 0, 1e-9) << seconds;
  }
  route.repeat = Route::kOnce;
  EXPECT_LT(glm::distance(Track(route).At(100).position, {3, 1, 0}), 1e-9);
}

}  // namespace
}  // namespace kiln
