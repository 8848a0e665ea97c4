#include "image/mipmaps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "image/color.h"
#include "image/resample.h"

namespace kiln {
namespace {

// A running total of texels, from which their mean is made.
template <TextureUse kUse>
struct TexelSum {
  static constexpr bool kIsData = kUse == TextureUse::kData || kUse == TextureUse::kDataAndDepth;

  static TexelSum Of(Rgba texel) {
    const float weight = kUse == TextureUse::kCutOut ? static_cast<float>(texel.a) : 1.0F;
    return {weight * (kIsData ? DecodeLinear(texel) : DecodeSrgb(texel)), weight, texel.a, texel.a};
  }

  void operator+=(const TexelSum& other) {
    color += other.color;
    weight += other.weight;
    alpha += other.alpha;
    least_alpha = std::min(least_alpha, other.least_alpha);
  }

  Rgba Mean(int count) const {
    if (weight == 0) return {};
    Rgba mean = kIsData ? EncodeLinear(color / weight) : EncodeSrgb(color / weight);
    // A cut-out's alpha is rounded up, so that 0 always means that the block had no colour to give.
    const int rounding = kUse == TextureUse::kCutOut ? count - 1 : count / 2;
    mean.a = kUse == TextureUse::kDataAndDepth ? least_alpha : (alpha + rounding) / count;
    return mean;
  }

  glm::vec3 color{0};
  float weight = 0;
  int alpha = 0;
  uint8_t least_alpha = 255;
};

template <TextureUse kUse>
Image DownsampledAs(const Image& picture, glm::ivec2 size) {
  return BoxFiltered(
      picture.size(), size, [&](int x, int y) { return TexelSum<kUse>::Of(picture.at(x, y)); },
      [](const TexelSum<kUse>& sum, int count) { return sum.Mean(count); });
}

// Gives each clear texel the mean colour of its neighbours, or else the colour of the coarser level.
void FillClearTexels(Image& level, const Image& coarser) {
  const auto sample = [&](int x, int y) { return TexelSum<TextureUse::kCutOut>::Of(level.at(x, y)); };
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      if (level.at(x, y).a != 0) continue;
      const Rect around = Intersection({x - 1, y - 1, 3, 3}, {0, 0, level.width, level.height});
      Rgba fill = SumOver(around, sample).Mean(around.width * around.height);
      if (fill.a == 0) fill = coarser.at(glm::min(glm::ivec2(x, y) / 2, coarser.size() - 1));
      level.at(x, y) = {fill.r, fill.g, fill.b, 0};
    }
  }
}

// Returns, for each alpha, the fraction of the texels that have at least that alpha.
std::array<double, 257> SharesFrom(const Image& picture) {
  std::array<double, 257> shares{};
  for (const Rgba& texel : picture.cells) ++shares[texel.a];
  std::partial_sum(shares.rbegin(), shares.rend(), shares.rbegin());
  for (double& share : shares) share /= static_cast<double>(picture.cells.size());
  return shares;
}

// Returns the cutoff that would keep about `wanted` of a level. It lies midway between two of its alphas.
double CutFor(const Image& level, double wanted, int least_kept) {
  const std::array<double, 257> shares = SharesFrom(level);
  int lowest = 1;
  for (int alpha = 2; alpha < 256 && shares[alpha] > 0; ++alpha) {
    if (std::abs(shares[alpha] - wanted) < std::abs(shares[lowest] - wanted)) lowest = alpha;
  }
  if (shares[least_kept] == shares[lowest]) return least_kept - 0.5;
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

Image Downsampled(const Image& picture, int width, int height, TextureUse use) {
  using enum TextureUse;
  if (use == kData) return DownsampledAs<kData>(picture, {width, height});
  if (use == kColor) return DownsampledAs<kColor>(picture, {width, height});
  if (use == kCutOut) return DownsampledAs<kCutOut>(picture, {width, height});
  return DownsampledAs<kDataAndDepth>(picture, {width, height});
}

std::vector<Image> BuildMipmaps(Image picture, TextureUse use) {
  std::vector<Image> levels;
  levels.push_back(std::move(picture));
  while (levels.back().width > 1 || levels.back().height > 1) {
    const Image& last = levels.back();
    levels.push_back(Downsampled(last, std::max(last.width / 2, 1), std::max(last.height / 2, 1), use));
  }
  if (use == TextureUse::kCutOut) {
    for (size_t i = levels.size() - 1; i > 0; --i) FillClearTexels(levels[i - 1], levels[i]);
  }
  return levels;
}

}  // namespace kiln
