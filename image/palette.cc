// Splits the set of colours wherever that removes the most squared error, after Wan, Prusinkiewicz and Wong,
// "Variance-based color image quantization for frame buffer display" (1990).
#include "image/palette.h"

#include <glm/vec3.hpp>

#include <algorithm>
#include <span>

namespace kiln {
namespace {

// A texel's colour and its place in the picture.
struct Sample {
  glm::dvec3 color() const { return {texel.r, texel.g, texel.b}; }

  Rgba texel;
  uint32_t place;
};

struct Cluster {
  explicit Cluster(std::span<Sample> members) : samples(members) {
    glm::dvec3 squares(0);
    for (const Sample& sample : samples) {
      mean += sample.color();
      squares += sample.color() * sample.color();
    }
    const auto count = static_cast<double>(samples.size());
    mean /= count;
    // The eye forgives blue most and green least.
    const glm::dvec3 spread = (squares - mean * mean * count) * glm::dvec3(3, 4, 2);
    error = spread.r + spread.g + spread.b;
    axis = spread.g >= std::max(spread.r, spread.b) ? 1 : spread.r >= spread.b ? 0 : 2;
  }

  std::span<Sample> samples;
  glm::dvec3 mean{0};
  double error;
  // The channel with the widest spread.
  int axis;
};

std::vector<Cluster> Split(std::span<Sample> samples) {
  std::vector<Cluster> clusters;
  if (!samples.empty()) clusters.emplace_back(samples);
  while (!clusters.empty() && clusters.size() < kClearIndex) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    // A cluster of two different colours always has a larger error than this.
    if (worst.error < 0.5) break;
    const std::span<Sample> all = worst.samples;
    const auto middle = std::partition(all.begin(), all.end(), [&](const Sample& sample) {
      return sample.color()[worst.axis] <= worst.mean[worst.axis];
    });
    worst = Cluster({all.begin(), middle});
    clusters.emplace_back(std::span(middle, all.end()));
  }
  return clusters;
}

}  // namespace

IndexedImage Quantize(const Image& picture) {
  std::vector<Sample> samples;
  for (uint32_t place = 0; place < picture.cells.size(); ++place) {
    if (picture.cells[place].a >= 128) samples.push_back({picture.cells[place], place});
  }
  IndexedImage indexed{.indices = Gray8Image(picture.width, picture.height, kClearIndex)};
  for (const Cluster& cluster : Split(samples)) {
    for (const Sample& sample : cluster.samples) indexed.indices.cells[sample.place] = indexed.palette.size();
    const glm::vec<3, uint8_t> color(cluster.mean + 0.5);
    indexed.palette.push_back({color.r, color.g, color.b, 255});
  }
  return indexed;
}

}  // namespace kiln
