#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <complex>

#include "jobs/terrain/sim/rain.h"
#include "jobs/terrain/sim/settling.h"
#include "jobs/terrain/sim/thermal.h"
#include "tests/support/status.h"
#include "tests/terrain/lands.h"

namespace kiln::terrain {
namespace {

constexpr int32_t kNoSea = -2 * Ground::kReach;

DropletPass PassOf(const DropletSettings& settings, int lifetime, double contrast = 0) {
  return {settings, Strata({.period_m = 20, .contrast = contrast}, 1), lifetime, kNoSea};
}

DropletTally RainOn(Ground& ground, const DropletPass& pass, int64_t droplets) {
  Grid<uint32_t> flow(ground.units.width, ground.units.height);
  const Rainfall rainfall{ground.width, droplets, pass.lifetime, Random(1, "test")};
  return Must(Rain(pass, rainfall, Window::Whole(ground.width).area, ground, flow, kUnwatched));
}

Field ChangeByRain(const Field& land, const DropletPass& pass, int64_t droplets) {
  Ground ground(land, 1);
  RainOn(ground, pass, droplets);
  const Field after = ground.Heights();
  return Tabulate(land.width, [&](int x, int y) { return after.at(x, y) - land.at(x, y); });
}

int64_t MassOf(const Ground& ground, int margin) {
  int64_t mass = 0;
  for (int y = -margin; y < ground.height + margin; ++y) {
    for (int x = -margin; x < ground.width + margin; ++x) mass += ground.at(x, y);
  }
  return mass;
}

// The least, the greatest or an ordinary value.
double Pick(double least, double usual, double most) { return *rc::gen::element(least, usual, usual, most); }

DropletSettings AnyLegalSettings() {
  return {.inertia = Pick(0, 0.2, 1),
          .capacity = Pick(0, 0.4, 1000),
          .min_slope = Pick(0, 0.02, 10),
          .deposit_rate = Pick(0, 0.1, 1),
          .erode_rate = Pick(0, 0.08, 10),
          .evaporation = Pick(0, 0.005, 1),
          .gravity = Pick(0, 2, 1000),
          .min_erode_slope = Pick(0, 0.05, 10),
          .max_change = Pick(0, 0.05, 2),
          .max_speed = Pick(0, 3, 1000),
          .max_load = Pick(0, 2, 100)};
}

RC_GTEST_PROP(Droplets, ConserveMassExactlyAndStayBoundedWhateverTheConstants, (uint32_t seed)) {
  const Field land = Hills(*rc::gen::inRange(2, 70), seed, Pick(0, 10, 30'000));
  Ground ground(land, Pick(0.001, 1, 10'000));
  DropletPass pass = PassOf(AnyLegalSettings(), *rc::gen::inRange(1, 60), Pick(0, 0.5, 1));
  if (*rc::gen::arbitrary<bool>()) pass.sea_level = 0;
  const int64_t before = MassOf(ground, Ground::kMargin);
  const DropletTally tally = RainOn(ground, pass, 20'000);
  RC_ASSERT(MassOf(ground, Ground::kMargin) + tally.lost == before);
  RC_ASSERT(tally.steps <= 20'000 * pass.lifetime);
  for (const int32_t height : ground.units.cells) RC_ASSERT(std::abs(height) < 3 * Ground::kReach);
}

TEST(Droplets, CutThroughTheBrushAndLayDownOnOneCell) {
  // One step down a slope of a half: it holds 0.5 * 0.4, cuts 8% of that, and ends with it a cell further on.
  Ground ground(Tabulate(21, [](int x, int) { return 100 - 0.5F * x; }), 1);
  const Ground before = ground;
  Grid<uint32_t> flow(ground.units.width, ground.units.height);
  const std::array<float, 1> start = {10 + Ground::kMargin};
  EXPECT_EQ(RunDroplets(PassOf({.capacity = 0.4, .erode_rate = 0.08}, 1), start, start, ground, flow).steps,
            1);
  for (int y = 0; y < 21; ++y) {
    for (int x = 0; x < 21; ++x) {
      const double brush = std::max(2 - std::abs(x - 10), 0) * std::max(2 - std::abs(y - 10), 0) / 16.0;
      const double expected = 0.016 * ((x == 11 && y == 10 ? 1 : 0) - brush);
      EXPECT_NEAR((ground.at(x, y) - before.at(x, y)) * ground.MetresPerUnit(), expected, 2e-5)
          << x << ' ' << y;
    }
  }
  EXPECT_EQ(Sum(flow), kFlowPerDroplet);
}

TEST(Droplets, EachBrakeLimitsTheCutting) {
  const Field land = Hills(96, 3, 12);
  const auto moved = [&](const DropletSettings& settings) {
    return MeanDistance(ChangeByRain(land, PassOf(settings, 30), 4000), Field(96, 96));
  };
  const double usual = moved({});
  EXPECT_LT(moved({.min_erode_slope = 10}), usual / 10);
  EXPECT_LT(moved({.max_change = 0.0005}), usual / 4);
  EXPECT_LT(moved({.max_speed = 0.05}), usual / 2);
  EXPECT_LT(moved({.max_load = 0.005}), usual / 4);
}

TEST(Droplets, CutSoftStrataMoreThanHard) {
  const Field land = Cone(201, 0.8F);
  const DropletPass pass = PassOf({}, 8, 0.9);
  const Field banded = ChangeByRain(land, pass, 100'000);
  const Field uniform = ChangeByRain(land, PassOf({}, 8), 100'000);
  std::array<double, 2> extra_cut{};
  for (int y = 0; y < 201; ++y) {
    for (int x = 0; x < 201; ++x) {
      extra_cut[pass.strata.Softness(x, y, land.at(x, y)) > 1 ? 1 : 0] += uniform.at(x, y) - banded.at(x, y);
    }
  }
  const double moved = MeanDistance(uniform, Field(201, 201)) * 201 * 201;
  EXPECT_LT(extra_cut[0], -0.04 * moved);
  EXPECT_GT(extra_cut[1], 0.04 * moved);
}

// A kernel that favours the grid's axes or diagonals shows in the fourth and eighth harmonics around a cone.
TEST(Droplets, WearAConeEvenlyAllRound) {
  constexpr int kSide = 257;
  const Field change = ChangeByRain(Cone(kSide, 0.5F), PassOf({}, 40), 60'000);
  for (const int order : {1, 4, 8}) {
    std::complex<double> harmonic;
    double total = 0;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        if (FromCentre(kSide, x, y) > 50) continue;
        harmonic += std::polar<double>(1, order * std::atan2(y - kSide / 2, x - kSide / 2)) *
                    static_cast<double>(change.at(x, y));
        total += std::abs(change.at(x, y));
      }
    }
    EXPECT_LT(std::abs(harmonic) / total, 0.04) << order;
  }
}

// The control has the same rain in one go, with no tiles.
TEST(Droplets, LeaveNoSeamOnALongEvenSlope) {
  constexpr int kSide = 700;
  constexpr int kDroplets = 300'000;
  const Field slope = Tabulate(kSide, [](int x, int) { return 400 - 0.4F * x; });
  const auto unevenness = [&](const Field& heights) {
    // The root mean square of the change in strips of eight columns, away from the map's edges.
    double squares = 0;
    for (int strip = 10; strip < 80; ++strip) {
      double sum = 0;
      for (int i = 0; i < 8 * kSide; ++i) {
        sum += heights.at(8 * strip + i % 8, i / 8) - slope.at(8 * strip + i % 8, i / 8);
      }
      squares += sum * sum;
    }
    return std::sqrt(squares);
  };
  Ground tiled(slope, 1);
  Ground control(slope, 1);
  RainOn(tiled, PassOf({}, 40), kDroplets);
  std::vector<float> x;
  std::vector<float> y;
  for (int i = 0; i < kDroplets; ++i) {
    x.push_back(Ground::kMargin + Random(2, "control").For(i).First() * (kSide - 1));
    y.push_back(Ground::kMargin + Random(2, "control").For(i).Second() * (kSide - 1));
  }
  Grid<uint32_t> flow(control.units.width, control.units.height);
  RunDroplets(PassOf({}, 40), x, y, control, flow);
  EXPECT_LT(unevenness(tiled.Heights()), 1.5 * unevenness(control.Heights()));
}

RC_GTEST_PROP(Thermal, ConservesMassExactlyAndMakesNoNewExtreme, (uint32_t seed)) {
  const Field land = Hills(*rc::gen::inRange(2, 150), seed, Pick(1, 60, 30'000));
  Ground ground(land, Pick(0.001, 1, 100));
  const auto [lowest, highest] = Extremes(ground.Heights());
  const int64_t before = MassOf(ground, 0);
  RC_ASSERT(
      Weather({.passes = 3, .talus_deg = Pick(0, 35, 89), .share = Pick(0, 0.25, 0.5)}, ground, kUnwatched)
          .ok());
  RC_ASSERT(MassOf(ground, 0) == before);
  RC_ASSERT(Extremes(ground.Heights()).second <= highest);
  RC_ASSERT(Extremes(ground.Heights()).first >= lowest);
}

TEST(Thermal, HalfOfTheLargestExcessIsSharedByExcess) {
  Field land(5, 5);
  land.at(2, 2) = 11;
  Ground ground(land, 1);
  ASSERT_TRUE(Weather({.passes = 1, .talus_deg = 45, .share = 0.5}, ground, kUnwatched).ok());
  const Field after = ground.Heights();
  const double diagonal = 11 - std::sqrt(2);
  EXPECT_NEAR(after.at(2, 2), 6, 1e-4);
  EXPECT_NEAR(after.at(1, 2), 5 * 10 / (4 * 10 + 4 * diagonal), 1e-4);
  EXPECT_NEAR(after.at(3, 3), 5 * diagonal / (4 * 10 + 4 * diagonal), 1e-4);
  EXPECT_EQ(after.at(0, 2), 0);
}

TEST(Thermal, TheLastPassesStillTheRipplesOnSteepGround) {
  const auto ripples = [](int passes) {
    Ground ground(Hills(200, 2, 25), 1);
    Must(Weather({.passes = passes}, ground, kUnwatched));
    int count = 0;
    for (int y = 10; y < 190; ++y) {
      const auto bend = [&](int x) {
        return (ground.at(x - 1, y) - 2.0 * ground.at(x, y) + ground.at(x + 1, y)) * ground.MetresPerUnit();
      };
      for (int x = 10; x < 190; ++x) count += bend(x) > 0.3 && bend(x - 1) < -0.3 && bend(x + 1) < -0.3;
    }
    return count;
  };
  // Three passes have no last quarter.
  EXPECT_LT(10 * ripples(12), ripples(3));
}

TEST(Settling, SmoothsOnlyFreshSedimentAndConservesMass) {
  const Field rough = Tabulate(40, [](int x, int y) { return (x + y) % 2 == 0 ? 0.2F : 0.0F; });
  Ground ground(rough, 1);
  const int64_t mass = MassOf(ground, 0);
  SettleSediment(Tabulate(40, [&](int x, int y) { return rough.at(x, y) - (x < 20 ? 1 : 0); }), ground);
  EXPECT_EQ(MassOf(ground, 0), mass);
  EXPECT_NEAR(ground.Heights().at(10, 10), 0.1, 0.01);
  EXPECT_NEAR(ground.Heights().at(30, 10), 0.2, 1e-3);
}

TEST(Thermal, ACliffEndsAtTheAngleOfRepose) {
  Ground ground(Tabulate(64, [](int x, int) { return x < 32 ? 10.0F : 0.0F; }), 1);
  ASSERT_TRUE(Weather({.passes = 2000, .talus_deg = 30}, ground, kUnwatched).ok());
  const Field after = ground.Heights();
  EXPECT_NEAR(after.at(28, 30) - after.at(35, 30), 7 * std::tan(std::numbers::pi / 6), 0.02);
  EXPECT_EQ(after.at(5, 30), 10);
}

}  // namespace
}  // namespace kiln::terrain
