#include "image/resample.h"

#include <cmath>

namespace kiln {
namespace {

struct Tap {
  int source;
  float weight;
};

// Returns, for each new texel along an axis, the old texels under its tent and their weights.
std::vector<std::vector<Tap>> TapsFor(int from, int to, Edges edges) {
  const double step = static_cast<double>(from) / to;
  const double reach = std::max(step, 1.0);
  std::vector<std::vector<Tap>> all(to);
  for (int i = 0; i < to; ++i) {
    const double middle = (i + 0.5) * step - 0.5;
    float total = 0;
    for (auto at = static_cast<int>(std::floor(middle - reach)) + 1; at < middle + reach; ++at) {
      const int source = edges == Edges::kWrap ? (at % from + from) % from : std::clamp(at, 0, from - 1);
      all[i].push_back({source, static_cast<float>(1 - std::abs(at - middle) / reach)});
      total += all[i].back().weight;
    }
    for (Tap& tap : all[i]) tap.weight /= total;
  }
  return all;
}

}  // namespace

Image Resampled(Image picture, int width, int height, Edges edges) {
  if (picture.width == width && picture.height == height) return picture;
  const auto across = TapsFor(picture.width, width, edges);
  const auto down = TapsFor(picture.height, height, edges);
  Image resampled(width, height);
  ParallelFor(height, [&](int y) {
    std::vector<glm::vec4> row(picture.width, glm::vec4(0));
    for (const Tap& tap : down[y]) {
      for (int x = 0; x < picture.width; ++x)
        row[x] += tap.weight * resample_internal::ToFloats(picture.at(x, tap.source));
    }
    for (int x = 0; x < width; ++x) {
      glm::vec4 sum(0.5F);
      for (const Tap& tap : across[x]) sum += tap.weight * row[tap.source];
      const glm::vec<4, uint8_t> levels(sum);
      resampled.at(x, y) = {levels.r, levels.g, levels.b, levels.a};
    }
  });
  return resampled;
}

}  // namespace kiln
