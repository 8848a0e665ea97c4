// The figures here are those of the article that the town follows, or are worked out by hand.
#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "render/painted/audit.h"
#include "render/painted/figure.h"
#include "render/painted/framing.h"
#include "render/painted/region.h"

namespace kiln::painted {
namespace {

Town TownWith(int painting_width, int painting_height) {
  Town town;
  town.pictures = {std::make_shared<Image>(painting_width, painting_height, Rgba{200, 0, 0, 255})};
  town.rig.offset = {0, 0, 0};
  return town;
}

Region Rectangle(glm::dvec2 low, glm::dvec2 high) { return {Region::kRect, {low, high}}; }

glm::dvec2 OnScreen(const Camera& view, const glm::dvec3& point) {
  const glm::dvec4 clip = view.world_to_clip * glm::dvec4(point, 1);
  return glm::dvec2(clip) / clip.w;
}

TEST(Rig, ShowsABandOf22Metres) {
  const Camera view = CameraOf({}, {}, 16.0 / 9);
  EXPECT_NEAR(2 / -OnScreen(view, view.up).y, 22.1, 0.05);
  EXPECT_NEAR(glm::length(view.eye), 84, 1e-9);
  EXPECT_NEAR(view.eye.y / view.eye.z, 0.6745, 1e-4);
}

TEST(Rig, ALiftUndoesTheDropOfANearerPlane) {
  EXPECT_NEAR(Measure({0, 0, 4.4}, 34).y, -2.46, 0.005);
  EXPECT_NEAR(LiftFor(4.4, 34), 2.97, 0.005);
  Town town = TownWith(10, 10);
  town.structures = {
      {.painting = 0,
       .solids = {{.shape = Shape::kFlat}, {.shape = Shape::kFlat, .at = {1, 0, 4.4}, .is_lifted = true}}}};
  const Piece piece = Set(town).proxies[0].piece;
  EXPECT_NEAR(piece.positions[4].y, 2.97, 0.005);
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(piece.uvs[i].y, piece.uvs[4 + i].y, 1e-6);
}

TEST(Proxy, TakesItsWidthFromItsPainting) {
  Town town = TownWith(300, 200);
  town.structures = {{.painting = 0, .stand = {{10, 0}}, .solids = {{.size = {1, 5, 4}}}}};
  const Proxy proxy = Set(town).proxies[0];
  // 5 cos 34 + 4 sin 34.
  EXPECT_NEAR(proxy.frame.y, 6.382, 1e-3);
  for (const glm::vec3& corner : proxy.piece.positions)
    EXPECT_NEAR(std::abs(corner.x - 10), 6.382 * 1.5 / 2, 1e-3);
}

TEST(Proxy, CoordinatesAreThoseOfAnyCameraOnTheRig) {
  for (int shape = 0; shape < std::ssize(kShapeNames); ++shape) {
    Town town = TownWith(64, 48);
    town.structures = {{.painting = 0,
                        .stand = {{-7, 3}},
                        .solids = {{.size = {3, 2, 2}},
                                   {.shape = static_cast<Shape>(shape),
                                    .size = {2, 3, 1},
                                    .at = {1, 2, 0.5},
                                    .turn = {10, 30, -20}}}}};
    const Proxy proxy = Set(town).proxies[0];
    const Piece& piece = proxy.piece;
    for (const glm::dvec3 look : {glm::dvec3(0), glm::dvec3(90, 3, -20)}) {
      const Camera view = CameraOf(town.rig, {look}, 1);
      const auto seen = [&](size_t i) {
        const glm::dvec3 from_eye = glm::dvec3(piece.positions[i]) - view.eye;
        return glm::dvec2(glm::dot(from_eye, view.right), -glm::dot(from_eye, view.up));
      };
      glm::dvec2 least = seen(0);
      for (size_t i = 0; i < piece.uvs.size(); ++i) least = glm::min(least, seen(i));
      for (size_t i = 0; i < piece.uvs.size(); ++i)
        ASSERT_LT(glm::distance((seen(i) - least) / proxy.frame, glm::dvec2(piece.uvs[i])), 1e-5)
            << kShapeNames[shape];
    }
  }
}

TEST(Proxy, AConeLeavesHalfOfASquarePaintingUncovered) {
  Town town = TownWith(64, 64);
  town.structures = {{.painting = 0, .solids = {{.shape = Shape::kCone, .size = {4, 4, 0.01}}}},
                     {.painting = 0, .solids = {{}}}};
  const Set set(town);
  EXPECT_NEAR(UncoveredPaint(set.proxies[0]).share, 0.5, 0.01);
  EXPECT_EQ(UncoveredPaint(set.proxies[1]).share, 0);
}

TEST(Proxy, OneOnAFloorTipped14DegreesIsSeenFrom20) {
  Town town = TownWith(10, 10);
  town.terrain.landforms = {{.region = Rectangle({-10, -10}, {10, 10}), .level = 2, .tip = 14}};
  town.structures = {{.painting = 0, .solids = {{.size = {1, 5, 4}}}}};
  const Set set(town);
  // 2 - 8 tan 14, and 5 cos 20 + 4 sin 20.
  EXPECT_NEAR(Journey(set).FeetAt({0, -8}).y, 0.005, 1e-3);
  EXPECT_NEAR(set.proxies[0].frame.y, 6.067, 1e-3);
}

TEST(Magnets, AreAveragedInAnyOrder) {
  Town town = TownWith(1, 1);
  // A smoothstep is 0.6 at 0.56707 of its way.
  town.magnets = {{.name = "arch", .at = {0, 0}},
                  {.name = "street", .at = {16, 0}, .inner = 0, .outer = 16 / 0.56707},
                  {.name = "far", .at = {60, 0}}};
  const Set set(town);
  const Journey journey(set);
  do {
    EXPECT_NEAR(GoalAt({0, 0, 0}, town, journey).look.x, 4.57, 0.005);
  } while (std::ranges::next_permutation(town.magnets, {}, &Magnet::name).found);
}

TEST(Magnets, LeaveTheRestToTheFollowCamera) {
  Town town = TownWith(1, 1);
  town.magnets = {{.inner = 4, .outer = 16, .distance = 60, .pitch = 30}};
  const Set set(town);
  const Shot half = GoalAt({10, 0, 0}, town, Journey(set));
  EXPECT_DOUBLE_EQ(half.look.x, 5);
  EXPECT_DOUBLE_EQ(half.distance, 72);
  EXPECT_DOUBLE_EQ(half.pitch, 32);
  EXPECT_DOUBLE_EQ(GoalAt({17, 0, 0}, town, Journey(set)).look.x, 17);
}

TEST(Camera, TrailsTheTravellerOnAnExponential) {
  Town town = TownWith(1, 1);
  town.traveller.route = {{{0, 0}}, {{70, 0}}};
  const Set set(town);
  const Journey journey(set);
  for (const double seconds : {0.0, 0.37, 2.0, 9.0}) {
    EXPECT_NEAR(journey.At(seconds).feet.x, 6.2 * seconds, 1e-9);
    EXPECT_NEAR(FollowedAt(seconds, town, journey).look.x,
                6.2 * (seconds - (1 - std::exp(-1.6 * seconds)) / 1.6), 0.002);
  }
}

TEST(Traveller, ShrinksOnASmoothstepAndKeepsItsPace) {
  Town town = TownWith(1, 1);
  town.traveller.route = {{{-31, 0}}, {{0, 0}}};
  town.traveller.shrink = Shrink();
  const Set set(town);
  const Journey journey(set);
  for (const auto& [distance, height] :
       {std::pair(30.0, 1.85), {24, 1.85}, {19.5, 1.7281}, {15, 1.46}, {6, 1.07}, {0, 1.07}})
    EXPECT_NEAR(journey.At((31 - distance) / 6.2).height, height, 1e-3) << distance;
}

TEST(Traveller, WalksInFourPosesAndIsMirroredOnTheWayBack) {
  Town town = TownWith(40, 20);
  town.traveller = {.painting = 0, .route = {{{0, 0}}, {{6.2, 0}}}, .repeat = Repeat::kBounce};
  const Set set(town);
  const Journey journey(set);
  const Figure figure(town);
  for (int step = 0; step < 8; ++step) {
    const Piece card = figure.At(journey.At((step + 0.5) * 0.75 / 6.2));
    EXPECT_DOUBLE_EQ(card.uvs[0].x, (step % 4) / 4.0);
    EXPECT_LT(card.positions[0].x, card.positions[1].x);
  }
  const Piece back = figure.At(journey.At(1.5));
  EXPECT_GT(back.positions[0].x, back.positions[1].x);
}

TEST(Traveller, KeepsToWalkableGroundAndCrossesByTheDeck) {
  Town town = TownWith(10, 10);
  town.terrain.landforms = {{.region = Rectangle({-1, -40}, {1, 40}), .edge = 1, .level = -8}};
  town.walkways = {
      {Rectangle({-20, -9}, {-4, 9})}, {Rectangle({-5, 5}, {5, 7}), {0.5}}, {Rectangle({4, -9}, {20, 9})}};
  town.structures = {{.painting = 0, .stand = {{10, 2}}, .solids = {{.size = {4, 4, 4}}}}};
  town.traveller.route = {{{-18, 0}}, {{18, -30}}};
  const Set set(town);
  const Journey journey(set);
  for (int i = 0; i <= 500; ++i) {
    const glm::dvec3 feet = journey.At(journey.seconds() * i / 500).feet;
    ASSERT_TRUE(std::ranges::any_of(town.walkways, [&](const Walkway& way) {
      return DistanceTo(way.region, {feet.x, feet.z}) <= 0;
    }));
    ASSERT_GT(DistanceTo(set.proxies[0].footprints[0], {feet.x, feet.z}), 0);
    ASSERT_GE(feet.y, std::abs(feet.x) < 4 ? 0.5 : 0);
  }
  ASSERT_EQ(journey.faults().size(), 1);
  EXPECT_NEAR(journey.At(100).feet.z, -9, 0.5);
}

}  // namespace
}  // namespace kiln::painted
