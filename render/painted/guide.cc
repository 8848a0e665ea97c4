#include "render/painted/guide.h"

#include <glm/geometric.hpp>

#include "image/color.h"
#include "image/resample.h"
#include "render/painted/raster.h"
#include "render/painted/rig.h"

namespace kiln::painted {
namespace {

constexpr int kLongerSide = 1024;
constexpr int kMargin = 32;
constexpr int kSamples = 2;
constexpr glm::vec3 kBackdrop(1, 0, 1);

struct Sample {
  float nearness = -INFINITY;
  glm::vec3 normal{0};
};

glm::vec3 NormalOf(const Piece& piece, size_t triangle, double pitch) {
  const auto corner = [&](int i) { return piece.positions[piece.triangles[3 * triangle + i]]; };
  const glm::vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
  return NearnessOf(normal, pitch) < 0 ? -normal : normal;
}

glm::vec3 ColorAt(const Grid<Sample>& samples, int x, int y, float step) {
  const Sample& own = samples.at(x, y);
  if (std::isinf(own.nearness)) return kBackdrop;
  for (const glm::ivec2 way : {glm::ivec2(2, 0), {-2, 0}, {0, 2}, {0, -2}}) {
    const Sample& other = samples.at(x + way.x, y + way.y);
    // The facets of a round solid meet at less of an angle than this.
    const bool is_crease = glm::dot(own.normal, other.normal) < 0.9F;
    if (is_crease || own.nearness - other.nearness > 40 * step) return glm::vec3(0.15F);
  }
  return glm::vec3(0.58F + 0.34F * glm::dot(own.normal, glm::normalize(glm::vec3(-0.7, 0.8, 0.35))));
}

}  // namespace

Image GuideOf(const Proxy& proxy, double pitch) {
  const double per_metre = kLongerSide / std::max(proxy.frame.x, proxy.frame.y);
  const glm::ivec2 frame = glm::max(glm::round(proxy.frame * per_metre), 1.0);
  const glm::ivec2 size = frame + 2 * kMargin;
  Grid<Sample> samples(size.x * kSamples, size.y * kSamples);
  // A proxy's texture coordinates are also its positions in the frame.
  const Piece& piece = proxy.piece;
  const auto place = [&](const glm::vec3& position) {
    const glm::dvec2 uv = piece.uvs[&position - piece.positions.data()];
    return glm::dvec3((uv * glm::dvec2(frame) + 1.0 * kMargin) * (1.0 * kSamples),
                      NearnessOf(position, pitch));
  };
  Rasterize(piece, size * kSamples, place, [&](const Fragment& fragment) {
    Sample& sample = samples.at(fragment.x, fragment.y);
    if (fragment.depth > sample.nearness + 1e-4)
      sample = {static_cast<float>(fragment.depth), NormalOf(piece, fragment.triangle, pitch)};
  });
  return BoxFiltered(
      size * kSamples, size,
      [&](int x, int y) { return ColorAt(samples, x, y, static_cast<float>(1 / per_metre)); },
      [](const glm::vec3& sum, int count) { return EncodeLinear(sum / static_cast<float>(count)); });
}

}  // namespace kiln::painted
