// Shapes whose sprites can be worked out on paper, from sx = 16 (x - y) and sy = 16 (x + y) - 22.6274 z.
#include <glm/ext/matrix_transform.hpp>

#include <random>

#include "tests/render/shapes.h"

namespace kiln {
namespace {

// The outermost of a texel's 4 x 4 subsamples lie this far from its centre, on each axis.
constexpr double kReach = 0.375;
// A rasteriser snaps vertices to 1/256 of a subsample.
constexpr double kSnap = 2e-4;

Model UnitCube() { return ModelOf(Cuboid({-0.5, 0, -0.5}, {0.5, 1, 0.5})); }

TEST(Cube, HasATightFrameAndAWholeAnchor) {
  const Sprite sprite = Bake(UnitCube());
  // Its outline runs from -16 to 16 across, and from -38.63 to 16 down. The tip covers under half of row -39.
  EXPECT_EQ(sprite.frame_width(), 32);
  EXPECT_EQ(sprite.frame_height(), 54);
  EXPECT_EQ(sprite.anchor, glm::ivec2(16, 38));
  EXPECT_EQ(sprite.height_range, 1);
}

TEST(Cube, HasTheHeightsAndNormalsOfItsFaces) {
  const Sprite sprite = Bake(UnitCube());
  int sides = 0;
  int tops = 0;
  for (int y = -38; y < 16; ++y) {
    for (int x = -16; x < 16; ++x) {
      SCOPED_TRACE(testing::Message() << x << ", " << y);
      const SpriteTexel texel = TexelAt(sprite, x, y);
      const double across = std::abs(x + 0.5);
      // Where the ray meets the planes of the near and the far sides.
      const double near = (16 - across - (y + 0.5)) / kPx;
      const double far = (across - 16 - (y + 0.5)) / kPx;
      const double spread = 2 * kReach / kPx;
      if (near + spread < 0 || far - spread > 1) {
        ASSERT_FALSE(texel.covered());
      }
      if (near - spread < 0 || far + spread > 1) continue;
      ASSERT_NEAR(sprite.HeightOf(texel.height), std::min(near + spread, 1.0), kSnap);
      ASSERT_NEAR(sprite.HeightOf(texel.height_back), std::max(far - spread, 0.0), kSnap);
      if (near + spread < 1) {
        ++sides;
        ASSERT_EQ(texel.normal, (x < 0 ? Rgba{128, 255, 128, 255} : Rgba{255, 128, 128, 255}));
      } else if (near - spread > 1) {
        ++tops;
        ASSERT_EQ(texel.normal, (Rgba{128, 128, 255, 255}));
      }
    }
  }
  EXPECT_GT(sides, 600);
  EXPECT_GT(tops, 400);
}

// A ray through (sx, sy) is (sx + sy, sy - sx, 0) / 32 + z (0.707, 0.707, 1).
struct SphereHit {
  SphereHit(double sx, double sy, const glm::dvec3& centre, double radius) {
    const glm::dvec3 climb(std::sqrt(0.5), std::sqrt(0.5), 1);
    const glm::dvec3 start = glm::dvec3(sx + sy, sy - sx, 0) / 32.0 - centre;
    const double middle = -glm::dot(start, climb) / 2;
    const double half = std::sqrt(middle * middle - (glm::dot(start, start) - radius * radius) / 2);
    front = middle + half;
    back = middle - half;
    normal = start + front * climb;
  }

  // NaN for a miss.
  double front;
  double back;
  glm::dvec3 normal;
};

TEST(Sphere, MatchesItsEquation) {
  const Sprite sprite = Bake(ModelOf({Sphere({0, 1, 0}, 1)}));
  int checked = 0;
  for (int y = -56; y < 12; ++y) {
    for (int x = -24; x < 24; ++x) {
      // Near the outline, the mesh's facets matter.
      if (std::isnan(SphereHit(x + 0.5, y + 0.5, {0, 0, 1}, 0.9).front)) continue;
      double front = 0;
      double back = 2;
      for (const double dy : {0.125, 0.375, 0.625, 0.875}) {
        for (const double dx : {0.125, 0.375, 0.625, 0.875}) {
          const SphereHit hit(x + dx, y + dy, {0, 0, 1}, 1);
          front = std::max(front, hit.front);
          back = std::min(back, hit.back);
        }
      }
      const SpriteTexel texel = TexelAt(sprite, x, y);
      ASSERT_NEAR(sprite.HeightOf(texel.height), front, 0.001) << x << ", " << y;
      ASSERT_NEAR(sprite.HeightOf(texel.height_back), back, 0.001) << x << ", " << y;
      ASSERT_LT(DegreesFrom(texel, SphereHit(x + 0.5, y + 0.5, {0, 0, 1}, 1).normal), 0.6) << x << ", " << y;
      ++checked;
    }
  }
  EXPECT_GT(checked, 1800);
  // An ellipse with half axes of 22.63 and 32.
  EXPECT_NEAR(CoveredTexels(sprite), std::numbers::pi * kPx * 32, 12);
}

TEST(Facings, RunClockwiseFromNorth) {
  // A patch two tiles in front of the origin, which lands on 32 (x - y, x + y) for a facing of (x, y).
  const Model model = ModelOf({Quad({-0.2, 0, 2.2}, {0.4, 0, 0}, {0, 0, -0.4})});
  const std::vector<glm::ivec2> spots = {{32, -32}, {45, 0},  {32, 32},   {0, 45},
                                         {-32, 32}, {-45, 0}, {-32, -32}, {0, -45}};
  for (const int frames : {1, 4, 8}) {
    const Sprite sprite = Bake(model, {.frames = frames});
    for (int frame = 0; frame < frames; ++frame) {
      const int facing = frames == 1 ? 4 : frame * 8 / frames;
      for (int spot = 0; spot < 8; ++spot) {
        EXPECT_EQ(TexelAt(sprite, spots[spot].x, spots[spot].y, frame).covered(), spot == facing)
            << "frame " << frame << " of " << frames << ", spot " << spot;
      }
    }
  }
}

TEST(Facings, TurnNormalsAndDoNotMirror) {
  // A ramp that slopes gently down to the model's left, glTF's +x: to the east, when the model faces south.
  const Sprite sprite = Bake(ModelOf({Quad({-1, 1, 1}, {2, -1, 0}, {0, 0, -2})}), {.frames = 4});
  const std::vector<glm::dvec3> normals = {{-1, 0, 2}, {0, -1, 2}, {1, 0, 2}, {0, 1, 2}};
  for (int frame = 0; frame < 4; ++frame) {
    EXPECT_LT(DegreesFrom(TexelAt(sprite, 0, -11, frame), normals[frame]), 0.5);
  }
}

TEST(Wall, IsRootTwoTimesItsThicknessAlongTheRay) {
  for (const float thickness : {0.1F, 0.25F, 0.5F}) {
    const Sprite sprite = Bake(ModelOf(Cuboid({-2, 0, -thickness / 2}, {2, 3, thickness / 2})));
    const SpriteTexel texel = TexelAt(sprite, 0, -34);
    // The front takes the highest subsample and the back the lowest.
    EXPECT_NEAR(sprite.HeightOf(texel.height) - sprite.HeightOf(texel.height_back),
                std::numbers::sqrt2 * thickness + 4 * kReach / kPx, 2 * kSnap);
  }
}

TEST(BackHeight, IsTheLastExitAcrossAnAirGap) {
  std::vector<Primitive> slabs = Cuboid({-2, 0.5, -2}, {2, 0.6, 2});
  for (const Primitive& face : Cuboid({-2, 1.4, -2}, {2, 1.5, 2})) slabs.push_back(face);
  const Sprite sprite = Bake(ModelOf(slabs));
  EXPECT_NEAR(sprite.HeightOf(TexelAt(sprite, 0, -22).height), 1.5, kSnap);
  EXPECT_NEAR(sprite.HeightOf(TexelAt(sprite, 0, -22).height_back), 0.5, kSnap);
}

TEST(Plane, IsTwoSidedWithItsNormalToTheViewer) {
  const Sprite sprite = Bake(ModelOf({Quad({-1, 1, -1}, {2, 0, 0}, {0, 0, 2})}));
  const SpriteTexel texel = TexelAt(sprite, 0, -22);
  EXPECT_EQ(texel.normal, (Rgba{128, 128, 255, 255}));
  EXPECT_EQ(texel.height, 65535);
  EXPECT_EQ(texel.height_back, 65535);
}

TEST(Tile, CoversThePlaneExactlyOnce) {
  for (const int supersample : {1, 2, 3, 4, 8, 16}) {
    const Sprite sprite = Bake(ModelOf({Floor(1)}), {.frames = 4, .supersample = supersample});
    for (int i = 0; i < 32 * 32; ++i) {
      // A 32 x 32 block is a whole period of the pattern. Neighbours face different ways.
      int layers = 0;
      for (int cell = 0; cell < 25; ++cell) {
        const int x = cell % 5 - 2;
        const int y = cell / 5 - 2;
        layers += TexelAt(sprite, i % 32 - 16 * (x - y), i / 32 - 16 * (x + y), cell % 4).covered() ? 1 : 0;
      }
      ASSERT_EQ(layers, 1) << "supersample " << supersample << " at " << i % 32 << ", " << i / 32;
    }
  }
}

TEST(LargeFrame, HasNoSeamBetweenWindows) {
  // 20 x 20 tiles span three windows each way, and each tile covers 512 texels.
  EXPECT_EQ(CoveredTexels(Bake(ModelOf({Floor(20)}))), 400 * 512);
}

TEST(Fit, CentresTheFootprintAndStandsItOnTheGround) {
  const Model model = ModelOf(Cuboid({100, -70, 20}, {140, -30, 60}));
  const Sprite fitted = Bake(model, {.placement = FitPlacement(PoseAtRest(model).Bounds(), 1)});
  const Sprite built = Bake(UnitCube());
  EXPECT_EQ(fitted.anchor, built.anchor);
  EXPECT_EQ(fitted.height_range, 1);
  EXPECT_EQ(fitted.Channel(&SpriteTexel::albedo), built.Channel(&SpriteTexel::albedo));
}

TEST(Frame, KeepsTheAnchorInsideForAFloatingModel) {
  const Sprite sprite = Bake(ModelOf(Cuboid({-0.2, 3, -0.2}, {0.2, 3.4, 0.2})));
  EXPECT_EQ(sprite.anchor.y, sprite.frame_height());
}

TEST(Limits, AreReportedBeforeDrawing) {
  const Surface cube = PoseAtRest(UnitCube());
  const auto bake_at = [&](double scale) {
    return BakeSprite(TestDevice(), cube, {.placement = glm::scale(glm::dmat4(1), glm::dvec3(scale))})
        .status();
  };
  EXPECT_TRUE(absl::IsOutOfRange(bake_at(200)));
  EXPECT_TRUE(absl::IsOutOfRange(bake_at(1e308)));
  EXPECT_TRUE(absl::IsNotFound(bake_at(0.01)));
  EXPECT_TRUE(absl::IsNotFound(bake_at(1e-300)));
}

TEST(Progress, StopsTheBakeWhenItFails) {
  int calls = 0;
  const auto stop_at_half = [&](double done) {
    return ++calls, done < 0.5 ? absl::OkStatus() : absl::CancelledError();
  };
  EXPECT_TRUE(absl::IsCancelled(
      BakeSprite(TestDevice(), PoseAtRest(UnitCube()), {.frames = 8}, stop_at_half).status()));
  // One for measuring the model, and four facings.
  EXPECT_EQ(calls, 5);
}

// With 20 slabs, a window has more fragments than one drawing can list.
TEST(Peel, LeavesTheFirstSlabHoweverManyLieBelowAndSeesThroughCutOuts) {
  for (const int count : {2, 20}) {
    std::vector<Primitive> faces = Cuboid({-2, 3, -2}, {2, 3.5, 2}, 2);
    for (int i = 0; i < count; ++i) {
      const float top = 2 - 0.1F * i;
      for (Primitive& face : Cuboid({-2, top - 0.05F, -2}, {2, top, 2}, i == 0 ? 1 : 0)) {
        faces.push_back(std::move(face));
      }
    }
    const Model model =
        ModelOf(faces, {{}, {.vanishes = true}, {.base_color = glm::vec4(0), .alpha_cutoff = 0.5F}});
    const Sprite sprite = Bake(model, {.back_mode = BackMode::kPeel});
    for (int y = -60; y < -30; ++y) {
      const SpriteTexel texel = TexelAt(sprite, 3, y);
      EXPECT_NEAR(sprite.HeightOf(texel.height_back), 1.95, 1e-3) << count << ' ' << y;
      EXPECT_EQ(texel.debris, 255);
    }
  }
}

// The stack of 30 has more crossings on a ray than the shader takes, and the wide one more than the list
// does.
TEST(ComputeShaders, BakeTheSameTexelsAsTheProcessor) {
  std::mt19937 chance(1);
  const auto near = [&](float reach) { return std::uniform_real_distribution(-reach, reach)(chance); };
  for (const auto& [slabs, half_width] : {std::pair(2, 0.2F), {30, 0.1F}, {12, 1.5F}}) {
    std::vector<Primitive> faces;
    for (int i = 0; i < 12; ++i) {
      const glm::vec3 corner(near(1), 1 + near(0.5), near(1));
      std::vector<Primitive> box = Cuboid(corner, corner + glm::vec3(near(0.5), near(0.5), near(0.5)), i % 2);
      // Some are open, and some have a face that points the wrong way.
      if (i % 3 == 1) box.pop_back();
      if (i % 3 == 2) std::ranges::reverse(box[i % 6].indices);
      faces.insert(faces.end(), box.begin(), box.end());
    }
    for (int i = 0; i < slabs; ++i) {
      const glm::vec3 low(-half_width, 0.004F * i, -half_width);
      for (Primitive& face : Cuboid(low, {half_width, low.y + (i < slabs / 2 ? 0.002F : 0.004F), half_width}))
        faces.push_back(std::move(face));
    }
    const Model model = ModelOf(faces, {{.base_color = {0.2, 0.5, 0.9, 1}, .metallic = 0.3F},
                                        {.emissive = {0.9, 0.3, 0.1}, .vanishes = true}});
    for (const BackMode mode : {BackMode::kOpposite, BackMode::kPeel}) {
      const auto [plain, computed] =
          BothWays([&] { return Bake(model, {.frames = 2, .supersample = 3, .back_mode = mode}); });
      EXPECT_GT(CoveredTexels(plain), 1000);
      EXPECT_TRUE(plain.texels == computed.texels) << slabs << " slabs, mode " << static_cast<int>(mode);
    }
  }
}

}  // namespace
}  // namespace kiln
