#include "render/mipmaps.h"

#include <algorithm>

#include "render/color.h"

namespace kiln {
namespace {

// The mean of a block of texels.
Rgba Average(const Image& picture, const Rect& block, TextureUse use) {
  glm::vec3 sum(0);
  float total_weight = 0;
  int alpha = 0;
  for (int y = block.y; y < block.bottom(); ++y) {
    for (int x = block.x; x < block.right(); ++x) {
      const Rgba texel = picture.at(x, y);
      const float weight = use == TextureUse::kCutOut ? static_cast<float>(texel.a) : 1.0F;
      sum += weight * (use == TextureUse::kData ? DecodeLinear(texel) : DecodeSrgb(texel));
      total_weight += weight;
      alpha += texel.a;
    }
  }
  if (total_weight == 0) return {};
  Rgba mean = use == TextureUse::kData ? EncodeLinear(sum / total_weight) : EncodeSrgb(sum / total_weight);
  // Rounded up, so that 0 always means that the block had no colour to give.
  const int count = block.width * block.height;
  mean.a = (alpha + count - 1) / count;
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

}  // namespace

std::vector<Image> BuildMipmaps(const Image& picture, TextureUse use) {
  std::vector<Image> levels = {picture};
  while (levels.back().width > 1 || levels.back().height > 1) levels.push_back(Halve(levels.back(), use));
  if (use == TextureUse::kCutOut) {
    for (size_t i = levels.size() - 1; i > 0; --i) FillClearTexels(levels[i - 1], levels[i]);
  }
  return levels;
}

}  // namespace kiln
