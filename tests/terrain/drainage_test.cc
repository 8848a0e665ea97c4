#include "jobs/terrain/sim/drainage.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "jobs/terrain/sim/lakes.h"
#include "jobs/terrain/sim/portable_math.h"
#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/stream_power.h"
#include "tests/terrain/lands.h"

namespace kiln::terrain {
namespace {

Drainage Routed(const Field& land, float sea_level = -1) {
  Drainage drainage;
  Route(land, sea_level, Random(1, "test"), drainage);
  return drainage;
}

Field WhiteNoise(int side, uint32_t seed, int levels) {
  return Tabulate(side, [=](int x, int y) {
    return std::floor(Random(seed, "white").For(y * side + x).First() * levels);
  });
}

// The level that water would stand at, by lowering a flood until nothing changes.
Field WaterLevels(const Field& land) {
  const int last = land.width - 1;
  Field water = Tabulate(
      land.width, [&](int x, int y) { return x % last == 0 || y % last == 0 ? land.at(x, y) : INFINITY; });
  for (Field before; before != water;) {
    before = water;
    for (int y = 1; y < last; ++y) {
      for (int x = 1; x < last; ++x) {
        for (int i = 0; i < 9; ++i) {
          water.at(x, y) =
              std::min(water.at(x, y), std::max(land.at(x, y), water.at(x + i % 3 - 1, y + i / 3 - 1)));
        }
      }
    }
  }
  return water;
}

int64_t WaterAtOutlets(const Drainage& drainage) {
  int64_t water = 0;
  for (int cell = 0; cell < std::ssize(drainage.headings.cells); ++cell) {
    if (drainage.IsOutlet(cell)) water += std::llround(drainage.catchment.cells[cell]);
  }
  return water;
}

RC_GTEST_PROP(Drainage, EveryCellLeavesOverItsLowestPass, (uint32_t seed)) {
  const int side = *rc::gen::inRange(2, 24);
  const Field land = WhiteNoise(side, seed, *rc::gen::element(1, 3, 1000));
  const Drainage drainage = Routed(land);
  RC_ASSERT(WaterAtOutlets(drainage) == side * side);
  RC_ASSERT(std::ranges::count(drainage.headings.cells, Drainage::kOutlet) == 4 * (side - 1));
  RC_ASSERT(Brim(drainage, land) == WaterLevels(land));
}

RC_GTEST_PROP(Drainage, LakesAreTheDeepPartsOfTheFlood, (uint32_t seed)) {
  const Field land = Hills(60, seed, 100);
  const Field water = WaterLevels(land);
  const std::vector<Lake> lakes = FindLakes(land, Routed(land), 10);
  const Field depths = Tabulate(60, [&](int x, int y) { return water.at(x, y) - land.at(x, y); });
  RC_ASSERT(!lakes.empty() || Extremes(depths).second < 70);
  for (const Lake& lake : lakes) {
    for (const int cell : lake.cells) RC_ASSERT(water.cells[cell] == lake.level_m);
    for (const glm::vec2 shore : lake.outline)
      RC_ASSERT(std::abs(SampleBilinear(land, shore.x / 10, shore.y / 10) - lake.level_m) < 0.01F);
  }
}

RC_GTEST_PROP(Drainage, CarvingLeavesNoLakeAndRaisesNothing, (uint32_t seed)) {
  const Field land = WhiteNoise(20, seed, 1000);
  Field carved = land;
  CarveOutlets(Routed(land), -1, 0.01F, carved);
  RC_ASSERT(WaterLevels(carved) == carved);
  for (size_t i = 0; i < land.cells.size(); ++i) RC_ASSERT(carved.cells[i] <= land.cells[i]);
}

// A quadratic method would run into the test's timeout.
TEST(Drainage, EndsOnALargeMapThatIsFlatOrFullOfPits) {
  constexpr int kSide = 1500;
  for (const int levels : {1, 2, 60'000}) {
    EXPECT_EQ(WaterAtOutlets(Routed(WhiteNoise(kSide, 1, levels))), kSide * kSide);
  }
}

Field Cut(Field land, const StreamPowerSettings& settings) {
  const auto [lowest, highest] = Extremes(land);
  const Orogeny orogeny{settings, {}, {.side = land.width, .cell_m = 20}, lowest, highest - lowest};
  EXPECT_TRUE(CutValleys(orogeny, {.target = land}, settings.steps, nullptr, land, kUnwatched).ok());
  return land;
}

TEST(StreamPower, DrainsEveryBasinWithoutFillingItFlat) {
  const Field hills = Hills(120, 4, 60);
  ASSERT_NE(WaterLevels(hills), hills);
  const Field land = Cut(hills, {});
  EXPECT_EQ(WaterLevels(land), land);
  const Drainage drainage = Routed(land);
  int level = 0;
  for (int cell = 0; cell < std::ssize(land.cells); ++cell)
    level += !drainage.IsOutlet(cell) && land.cells[cell] - land.cells[drainage.Receiver(cell)] < 0.02F;
  EXPECT_LT(level, 40);
}

TEST(StreamPower, UpliftRaisesTheLandAndStrengthWearsItDown) {
  const Field hills = Hills(120, 4, 60);
  EXPECT_GT(Sum(Cut(hills, {.uplift = 2})), Sum(Cut(hills, {.uplift = 1})));
  EXPECT_LT(Sum(Cut(hills, {.strength = 1, .uplift = 0})), Sum(Cut(hills, {.strength = 0.1, .uplift = 0})));
  EXPECT_EQ(Cut(hills, {.strength = 0}), hills);
}

TEST(StreamPower, LeavesLevelGroundAlone) {
  for (const float height : {-5.0F, 0.0F, 300.0F}) {
    EXPECT_EQ(Cut(Field(200, 200, height), {}), Field(200, 200, height));
  }
}

TEST(PortableMath, AgreesWithTheLibrary) {
  for (float value = 1e-9F; value < 1e9F; value *= 1.07F) {
    EXPECT_NEAR(Log2(value), std::log2(value), 1e-4);
    EXPECT_NEAR(Power(value, 0.45F) / std::pow(value, 0.45F), 1, 2e-4);
  }
}

}  // namespace
}  // namespace kiln::terrain
