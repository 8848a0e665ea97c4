#include "jobs/terrain/sim/patch.h"

#include <gtest/gtest.h>

#include <iostream>
#include <set>

#include "jobs/terrain/sim/resample.h"
#include "jobs/terrain/sim/simd.h"
#include "tests/support/status.h"
#include "tests/terrain/lands.h"

namespace kiln::terrain {
namespace {

Basis BasisOf(const Brief& brief) {
  Stages stages(kUnwatched);
  std::vector<Fault> faults;
  Basis basis = Must(BuildBasis(brief, stages, faults));
  for (const Fault& fault : faults) ADD_FAILURE() << fault.message;
  return basis;
}

Patch PatchOf(const Brief& brief, const Basis& basis, const Window& window) {
  Stages stages(kUnwatched);
  return Must(BuildPatch(brief, basis, window, stages));
}

Field HeightsOf(const Brief& brief) {
  return PatchOf(brief, BasisOf(brief), Window::Whole(brief.world.site.side)).heights;
}

// A continent with a lake and a road, whose coarse grid is smaller than its own.
Brief DirectedContinent(int side) {
  World world{.site = {.side = side, .cell_m = 3300.0 / side, .seed = 5}};
  world.erosion.thermal.talus_deg = 25;
  world.direction.features = {
      {.kind = Feature::kLake, .path = {{0.55F, 0.45F}}, .radius_m = 150, .height_m = 60, .depth_m = 8},
      {.kind = Feature::kRoad, .path = {{0.4F, 0.4F}, {0.6F, 0.6F}}, .radius_m = 4, .max_grade = 0.3F}};
  return {world, PlateContinent({.peak_m = 200, .depth_m = 50}, world.site)};
}

// Only droplets and weathering work on it, on cells of 1 m.
Brief BareLand(const Field& land) {
  return {{.site = {.side = land.width},
           .spawn_pad_m = 0,
           .erosion = {.crags = 0, .ledges = 0, .coasts = false, .stream_power = {.enabled = false}},
           .water = {.rivers = false, .lakes = false}},
          [land](const Window& window) {
            return Resampler(land, Window::Whole(land.width), window, Filter::kBilinear).ReadAll();
          }};
}

TEST(Patch, IsTheSameOnAnyThreadsAndInstructions) {
  const auto build = [brief = DirectedContinent(417)](int threads) {
    Field land;
    WithThreads(threads, [&] { land = HeightsOf(brief); });
    return land;
  };
  const Field expected = build(1);
  std::set<std::string> tried;
  for (const auto& [name, threads] : {std::pair("scalar", 2), {"sse4", 3}, {"avx2", 7}, {"avx512", 4}}) {
    tried.insert(Must(LimitInstructionSet(name)));
    EXPECT_TRUE(build(threads) == expected) << name;
  }
  std::cout << "Compared " << testing::PrintToString(tried) << '\n';
  EXPECT_TRUE(tried.contains("scalar"));
  EXPECT_FALSE(LimitInstructionSet("mmx").ok());
  EXPECT_TRUE(LimitInstructionSet("").ok());
}

// The map is much wider than erosion reaches, and takes two fine passes.
TEST(Patch, AnyWindowIsThatPartOfTheWhole) {
  constexpr int kSide = 2551;
  const Brief brief = DirectedContinent(kSide);
  const Basis basis = BasisOf(brief);
  const Patch whole = PatchOf(brief, basis, Window::Whole(kSide));
  for (const Rect area : {Rect{1200, 1000, 301, 277}, {0, 1300, 700, 40}, {1700, 1900, 851, 651}}) {
    const Window window{kSide, area};
    const std::vector<Window> windows = WindowsFor(brief.world, basis.window.side, window);
    ASSERT_EQ(windows.size(), 3);
    ASSERT_NE(windows.back(), whole.window);
    const Patch part = PatchOf(brief, basis, window);
    EXPECT_TRUE(part.heights == Cropped(whole.heights, whole.window, window));
    EXPECT_TRUE(part.water == Cropped(whole.water, whole.window, window));
    EXPECT_TRUE(part.roads == Cropped(whole.roads, whole.window, window));
    EXPECT_TRUE(part.traces.flow == Cropped(whole.traces.flow, whole.window, window));
  }
}

TEST(Patch, DefaultCountsWearAsMuchPerCellOnFourTimesTheArea) {
  const auto worn = [](int side) {
    const Field land =
        Tabulate(side, [](int x, int y) { return 100 + 12 * std::sin(x * 0.049F) * std::sin(y * 0.049F); });
    Brief brief = BareLand(land);
    brief.world.erosion.coarse_factor = 4;
    return MeanDistance(HeightsOf(brief), land);
  };
  EXPECT_NEAR(worn(513) / worn(257), 1, 0.06);
}

TEST(Patch, TheCoarsePassKeepsFineDetail) {
  const Field smooth = Cone(129, 0.5F);
  const Field rough =
      Tabulate(129, [&](int x, int y) { return smooth.at(x, y) + ((x + y) % 2 == 0 ? 0.25F : -0.25F); });
  Brief brief = BareLand(rough);
  ErosionSettings& erosion = brief.world.erosion;
  erosion.coarse_factor = 4;
  erosion.fine.droplets = erosion.thermal.passes = 0;
  const Field after = HeightsOf(brief);
  EXPECT_GT(MeanDistance(after, rough), 0.05);
  EXPECT_NEAR(after.at(64, 44) - (after.at(63, 44) + after.at(65, 44)) / 2, 0.5, 0.05);
}

TEST(Basis, StopsWhenProgressIsRefused) {
  int calls = 0;
  Stages stages([&](double) { return ++calls < 3 ? absl::OkStatus() : absl::CancelledError("enough"); });
  std::vector<Fault> faults;
  EXPECT_TRUE(absl::IsCancelled(BuildBasis(DirectedContinent(200), stages, faults).status()));
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace kiln::terrain
