// One small town that uses every variant of the shader, for any renderer to draw.
#include "render/painted/town_movie.h"

#include "render/painted/rig.h"
#include "tests/render/shapes.h"

namespace kiln::painted {
namespace {

constexpr glm::ivec2 kSize(640, 360);
constexpr Rgba kGround = {100, 140, 100, 255};
constexpr Rgba kRed = {200, 30, 30, 255};
constexpr Rgba kBlue = {30, 30, 200, 255};

Town SmallTown() {
  // Red, with a hole in the middle.
  Image painting(64, 64, kRed);
  for (int i = 0; i < 16 * 16; ++i) painting.at(24 + i % 16, 24 + i / 16).a = 60;
  Town town{.pictures = {std::make_shared<Image>(painting)}, .sun = Sun{{0, 1, -1}, {128, 128, 128, 255}, 0}};
  town.terrain.landforms = {{.region = {Region::kRect, {{-19, -5}, {-15, 12}}}, .edge = 1, .level = -2}};
  town.structures = {
      {.painting = 0, .stand = {{-8, 0}}, .solids = {{.shape = Shape::kFlat, .size = {8, 8, 1}}}}};
  town.waters = {{.at = {0, -1, 0}, .size = {60, 30}, .color = kBlue}};
  town.cards = {{Blend::kAdd, Fade::kNone, {200, 100, 0, 255}, 0.5, {-4, 7, -1}, {10, 3}, 0}};
  town.traveller = {.painting = 0, .poses = 1, .height = 6};
  town.magnets = {{.at = {8, 0}, .look = glm::dvec3(0)}};
  return town;
}

Image Draw(double reveal) {
  const Town town = SmallTown();
  const Set set(town);
  const Journey journey(set);
  const auto movie = NewTownMovie(TestDevice(), set, Image(512, 256, kGround), journey,
                                  {town.magnets.data(), {reveal}}, {kSize});
  Image picture;
  Must(RenderFrames(TestDevice(), *movie, 0, 1, [&](const Frame& frame) {
    picture = ToneMapFrame(frame);
    return absl::OkStatus();
  }));
  return picture;
}

int ErrorAt(const Image& picture, const glm::dvec3& point, Rgba expected, double reveal = 0) {
  const glm::dvec4 clip = CameraOf({}, {}, 16.0 / 9, reveal).world_to_clip * glm::dvec4(point, 1);
  const glm::ivec2 pixel = (glm::dvec2(clip) / clip.w + 1.0) / 2.0 * glm::dvec2(kSize);
  const Rgba own = picture.at(pixel.x, pixel.y);
  return std::max({std::abs(own.r - expected.r), std::abs(own.g - expected.g), std::abs(own.b - expected.b)});
}

TEST(TownMovie, DrawsPaintShadowsWaterAndLight) {
  const Image picture = Draw(0);
  EXPECT_LE(ErrorAt(picture, {-6, 7, 0}, kRed), 1) << "paint, before the card";
  EXPECT_LE(ErrorAt(picture, {-8, 4, 0}, kGround), 1) << "the hole";
  EXPECT_LE(ErrorAt(picture, {-8, 0, 6.5}, {50, 70, 50}), 1) << "a still shadow";
  EXPECT_LE(ErrorAt(picture, {-8, 0, 4}, kGround), 1) << "the hole in it";
  EXPECT_LE(ErrorAt(picture, {8, 0, 5}, {50, 70, 50}), 1) << "a moving shadow";
  EXPECT_LE(ErrorAt(picture, {-17, -1, 3}, kBlue), 1) << "water";
  EXPECT_LE(ErrorAt(picture, {-2, 7, -1}, {200, 190, 100}), 1) << "light";
  EXPECT_EQ(picture, Draw(0));
}

TEST(TownMovie, ARevealShowsPaintFromBehindAndVeilsWhatWasCut) {
  const Image picture = Draw(1);
  EXPECT_LE(ErrorAt(picture, {-10, 1.5, 0}, kRed, 1), 1);
  EXPECT_GT(ErrorAt(picture, {-8, 4, 0}, kGround, 1), 8);
}

}  // namespace
}  // namespace kiln::painted
