#include "render/landscape/orbit.h"

#include "render/gl/download.h"
#include "render/landscape/flight.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

constexpr int kSide = 129;

// A level plain with a cone on it, a fifth of the width in radius and in height. Its east is red, and its
// west green.
Land Volcano() {
  Land land{{kSide, kSide}, {kSide, kSide}};
  for (int i = 0; i < kSide * kSide; ++i) {
    const glm::vec2 place = glm::vec2(i % kSide, i / kSide) / (kSide - 1.0F) - 0.5F;
    land.heights.cells[i] = 0.01F + std::max(0.2F - glm::length(place), 0.0F);
    land.cover.cells[i] = place.x > 0 ? Rgba{160, 0, 0, 255} : Rgba{0, 160, 0, 255};
  }
  return land;
}

TEST(Orbit, AHillsShadowEndsWhereTheSunsHeightPutsIt) {
  // The sun is in the south-east, and as high as the cone is for each 0.4 of its shadow.
  const Sky sky{glm::normalize(glm::vec3(std::sqrt(0.08), std::sqrt(0.08), 0.2)), glm::vec3(1), glm::vec3(0)};
  const Image lit = LightLand(Volcano(), sky);
  const auto light_at = [&](double distance) {
    const auto cell = static_cast<int>((0.5 - distance * std::sqrt(0.5)) * (kSide - 1));
    return lit.at(cell, cell).g;
  };
  EXPECT_LT(light_at(0.34), light_at(0.6) / 4);
  EXPECT_NEAR(light_at(0.46), light_at(0.6), 8);
}

TEST(Orbit, GoesOnceRoundAndKeepsAllOfTheLandInView) {
  const Screen screen{.size = {160, 90}, .fps = 1, .transparent = true};
  const auto movie = NewOrbitMovie(TestDevice(), Volcano(), screen, {.seconds = 8});
  gl::Download download;
  for (int frame = 0; frame <= 8; ++frame) {
    download.Start(movie->Draw(frame));
    const Grid<glm::vec4> picture = download.Finish();
    for (int x = 0; x < 160; ++x) ASSERT_EQ(picture.at(x, 0).a + picture.at(x, 89).a, 0);
    for (int y = 0; y < 90; ++y) ASSERT_EQ(picture.at(0, y).a + picture.at(159, y).a, 0);
    // From the south-east, and then anticlockwise, the east is on the right until the camera is in the north.
    const glm::vec4 right = picture.at(110, 42);
    if (frame % 4 != 1) {
      EXPECT_EQ(right.r > right.g, frame % 8 == 0 || frame > 5) << frame;
    }
  }
}

// The summit is 200 m above the plain and 400 m away, and the picture is 42 degrees high.
TEST(Flight, ASummitStandsAtItsTrueAngleAboveTheEye) {
  const Screen screen{.size = {101, 400}, .fps = 1, .transparent = true};
  const FlightPath flight{.eyes = {{0.5, 0.9, 2}}, .target = {{0.5, 0.8, 32}}, .width_m = 1000};
  const auto movie = NewFlightMovie(TestDevice(), Volcano(), screen, flight);
  gl::Download download;
  download.Start(movie->Draw(0));
  const Grid<glm::vec4> picture = download.Finish();
  int sky = 0;
  for (int y = 0; y < 400; ++y) sky += picture.at(50, y).a < 0.5F;
  const double above_middle = std::tan(std::atan(198.0 / 400) - std::atan(30.0 / 100));
  EXPECT_NEAR(sky, 200 * (1 - above_middle / std::tan(21 * std::numbers::pi / 180)), 4);
}

}  // namespace
}  // namespace kiln
