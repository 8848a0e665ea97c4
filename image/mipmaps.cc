#include "image/mipmaps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "image/color.h"

namespace kiln {
namespace {

// The mean of a block of texels.
Rgba Average(const Image& picture, const Rect& block, TextureUse use) {
  const bool is_data = use == TextureUse::kData || use == TextureUse::kDataAndDepth;
  glm::vec3 sum(0);
  float total_weight = 0;
  int alpha = 0;
  uint8_t least_alpha = 255;
  for (int y = block.y; y < block.bottom(); ++y) {
    for (int x = block.x; x < block.right(); ++x) {
      const Rgba texel = picture.at(x, y);
      const float weight = use == TextureUse::kCutOut ? static_cast<float>(texel.a) : 1.0F;
      sum += weight * (is_data ? DecodeLinear(texel) : DecodeSrgb(texel));
      total_weight += weight;
      alpha += texel.a;
      least_alpha = std::min(least_alpha, texel.a);
    }
  }
  if (total_weight == 0) return {};
  Rgba mean = is_data ? EncodeLinear(sum / total_weight) : EncodeSrgb(sum / total_weight);
  // A cut-out's is rounded up, so that 0 always means that the block had no colour to give.
  const int count = block.width * block.height;
  const int rounding = use == TextureUse::kCutOut ? count - 1 : count / 2;
  mean.a = use == TextureUse::kDataAndDepth ? least_alpha : (alpha + rounding) / count;
  return mean;
}

Image Halve(const Image& picture, TextureUse use) {
  Image half(std::max(picture.width / 2, 1), std::max(picture.height / 2, 1));
  for (int y = 0; y < half.height; ++y) {
    // The last row and column take up the odd one out.
    const int rows = y + 1 == half.height ? picture.height - 2 * y : 2;
    for (int x = 0; x < half.width; ++x) {
      const int columns = x + 1 == half.width ? picture.width - 2 * x : 2;
      half.at(x, y) = Average(picture, {2 * x, 2 * y, columns, rows}, use);
    }
  }
  return half;
}

void FillClearTexels(Image& level, const Image& coarser) {
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      if (level.at(x, y).a != 0) continue;
      const int left = std::max(x - 1, 0);
      const int top = std::max(y - 1, 0);
      const Rect around{left, top, std::min(x + 2, level.width) - left, std::min(y + 2, level.height) - top};
      Rgba fill = Average(level, around, TextureUse::kCutOut);
      if (fill.a == 0) {
        fill = coarser.at(std::min(x / 2, coarser.width - 1), std::min(y / 2, coarser.height - 1));
      }
      level.at(x, y) = {fill.r, fill.g, fill.b, 0};
    }
  }
}

// For each alpha, the share of the texels that have at least that.
std::array<double, 257> SharesFrom(const Image& picture) {
  std::array<double, 257> shares{};
  for (const Rgba& texel : picture.cells) ++shares[texel.a];
  std::partial_sum(shares.rbegin(), shares.rend(), shares.rbegin());
  for (double& share : shares) share /= static_cast<double>(picture.cells.size());
  return shares;
}

// The alpha at which to cut a level to keep about `wanted` of it. It lies midway between two that it has.
double CutFor(const Image& level, double wanted, int usual) {
  const std::array<double, 257> shares = SharesFrom(level);
  int lowest = 1;
  for (int alpha = 2; alpha < 256 && shares[alpha] > 0; ++alpha) {
    if (std::abs(shares[alpha] - wanted) < std::abs(shares[lowest] - wanted)) lowest = alpha;
  }
  if (shares[usual] == shares[lowest]) return usual - 0.5;
  int highest = lowest;
  while (highest < 255 && shares[highest + 1] == shares[lowest]) ++highest;
  return (lowest - 1 + highest) / 2.0;
}

}  // namespace

void KeepCoverage(std::vector<Image>& levels, int least_kept) {
  // Alpha is kept this far from the cut, so that compression seldom moves a texel across it.
  constexpr int kMargin = 5;
  if (least_kept < 1 || least_kept > 255) return;
  const double wanted = SharesFrom(levels.front())[least_kept];
  for (size_t i = 1; i < levels.size() && wanted > 0; ++i) {
    const double scale = (least_kept - 0.5) / CutFor(levels[i], wanted, least_kept);
    for (Rgba& texel : levels[i].cells) {
      const auto alpha = static_cast<int>(std::lround(texel.a * scale));
      const int clear_of_cut = alpha >= least_kept ? std::max(alpha, least_kept + kMargin)
                                                   : std::min(alpha, least_kept - 1 - kMargin);
      texel.a = static_cast<uint8_t>(std::clamp(clear_of_cut, 0, 255));
    }
  }
}

std::vector<Image> BuildMipmaps(Image picture, TextureUse use) {
  std::vector<Image> levels;
  levels.push_back(std::move(picture));
  while (levels.back().width > 1 || levels.back().height > 1) levels.push_back(Halve(levels.back(), use));
  if (use == TextureUse::kCutOut) {
    for (size_t i = levels.size() - 1; i > 0; --i) FillClearTexels(levels[i - 1], levels[i]);
  }
  return levels;
}

}  // namespace kiln
