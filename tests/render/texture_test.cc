#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>
#include <set>

#include "image/bleed.h"
#include "image/blit.h"
#include "image/block_codec.h"
#include "image/blur.h"
#include "image/resample.h"

namespace kiln {
namespace {

// Blocks of every sort: flat, smooth and noisy, and opaque or not.
Image Patchwork(int width, int height) {
  std::mt19937 random(1);
  Image picture(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const unsigned noise = 1U << (x / 4 + y / 4) % 9;
      const auto level = [&](int slope) {
        return static_cast<uint8_t>(slope * (x + y) * (y / 4 % 2) + random() % noise);
      };
      picture.at(x, y) = {level(1), level(3), level(7), x / 4 % 3 == 0 ? level(2) : uint8_t{255}};
    }
  }
  return picture;
}

TEST(BlockCodec, EveryInstructionSetGivesTheSameBlocks) {
  const Image picture = Patchwork(150, 38);
  std::set<std::string> results;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    results.insert(EncodeBc7(picture) + EncodeBc5(picture));
  }
  hwy::SetSupportedTargetsForTest(0);
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results.begin()->size(), 2 * 38 * 10 * kBlockBytes);
}

TEST(BleedColor, TakesTheColourOfANearestKeptTexel) {
  std::mt19937 random(2);
  for (const unsigned rarity : {3, 40, 400}) {
    Image picture(41, 29);
    std::vector<std::pair<int, int>> kept;
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        // Each texel's colour is its place.
        picture.at(x, y) = {static_cast<uint8_t>(x), static_cast<uint8_t>(y), 0,
                            static_cast<uint8_t>(random() % rarity == 0 ? 100 : 99)};
        if (picture.at(x, y).a == 100) kept.emplace_back(x, y);
      }
    }
    ASSERT_FALSE(kept.empty());
    const Image before = picture;
    BleedColor(picture, 100);
    for (int i = 0; i < std::ssize(picture.cells); ++i) {
      const auto square = [&](int x, int y) {
        return (x - i % 41) * (x - i % 41) + (y - i / 41) * (y - i / 41);
      };
      int least = INT32_MAX;
      for (const auto& [x, y] : kept) least = std::min(least, square(x, y));
      const Rgba texel = picture.cells[i];
      ASSERT_EQ(std::tuple(square(texel.r, texel.g), before.at(texel.r, texel.g).a, texel.a),
                std::tuple(least, 100, before.cells[i].a));
    }
  }
}

TEST(BleedColor, LeavesAPictureThatKeepsNothing) {
  const Image before = Patchwork(9, 9);
  Image picture = before;
  BleedColor(picture, 256);
  EXPECT_EQ(picture, before);
}

TEST(Resampled, MixesAcrossTheEdgeOnlyWhenWrappingAndSkipsNoTexel) {
  Image two(2, 1);
  two.at(1, 0).r = 200;
  EXPECT_EQ(Resampled(two, 4, 1, Edges::kClamp).at(0, 0).r, 0);
  EXPECT_EQ(Resampled(two, 4, 1, Edges::kClamp).at(1, 0).r, 50);
  EXPECT_EQ(Resampled(two, 4, 1, Edges::kWrap).at(0, 0).r, 50);
  Image stripes(64, 1);
  for (int x = 0; x < 64; x += 8) stripes.at(x, 0).r = 240;
  EXPECT_EQ(Resampled(stripes, 4, 1, Edges::kWrap).cells, std::vector<Rgba>(4, {30, 0, 0, 0}));
}

TEST(Blurred, SpreadsAPointIntoATentAndKeepsAFlatGridFlatToItsEdges) {
  Grid<float> point(7, 9);
  point.at(3, 4) = 81;
  const Grid<float> tent = Blurred(point, 1);
  for (int y = 0; y < 9; ++y) {
    for (int x = 0; x < 7; ++x)
      EXPECT_FLOAT_EQ(tent.at(x, y), std::max(3 - std::abs(x - 3), 0) * std::max(3 - std::abs(y - 4), 0));
  }
  EXPECT_EQ(Blurred(Gray8Image(3, 2, 255), 5), Gray8Image(3, 2, 255));
}

TEST(BoxFiltered, CountsEverySampleOnceWhenTheSizesDoNotDivide) {
  const auto blocks = BoxFiltered(
      {7, 2}, {3, 1}, [](int x, int y) { return 1 << (x + 8 * y); },
      [](int sum, int count) { return std::pair(sum, count); });
  EXPECT_EQ(blocks.cells, (std::vector<std::pair<int, int>>{{0x0303, 4}, {0x0C0C, 4}, {0x7070, 6}}));
}

TEST(Bilinear, MixesBetweenCentresAndClampsOrWrapsBeyondThem) {
  Grid<float> grid(2, 2);
  grid.cells = {0, 8, 16, 40};
  EXPECT_EQ(Bilinear<Edges::kClamp>(grid, glm::vec2(0.75, 1)), 12);
  EXPECT_EQ(Bilinear<Edges::kClamp>(grid, glm::vec2(9, -3)), 8);
  EXPECT_EQ(Bilinear<Edges::kWrap>(grid, glm::vec2(0.25, 0.5)), 2);
  EXPECT_EQ(Bilinear<Edges::kWrap>(grid, glm::dvec2(-2.5, 6)), 24);
}

TEST(Paste, EnlargesInPlaceAndCroppedTakesItOutAgain) {
  Grid<int> pair(2, 1);
  pair.cells = {1, 2};
  Grid<int> board(5, 3);
  Paste(pair, board, 1, 1, 2);
  EXPECT_EQ(board.cells, (std::vector{0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 0, 1, 1, 2, 2}));
  EXPECT_EQ(Cropped(board, {2, 2, 2, 1}), pair);
}

}  // namespace
}  // namespace kiln
