#include "render/painted/audit.h"

#include <glm/geometric.hpp>

#include "render/painted/raster.h"

namespace kiln::painted {
namespace {

// Looks at each cell for which `counts` holds, and gathers those that are still 0.
template <typename Counts>
Patch PatchOf(const Gray8Image& covered, const Counts& counts) {
  double all = 0;
  double bare = 0;
  glm::dvec2 sum(0);
  for (int y = 0; y < covered.height; ++y) {
    for (int x = 0; x < covered.width; ++x) {
      const glm::dvec2 place = (glm::dvec2(x, y) + 0.5) / glm::dvec2(covered.width, covered.height);
      if (!counts(place)) continue;
      ++all;
      if (covered.at(x, y) != 0) continue;
      ++bare;
      sum += place;
    }
  }
  return bare == 0 ? Patch() : Patch{bare / all, sum / bare};
}

// Whether a ray meets a piece that is one rectangle. With `has_no_top`, that goes on past its last two
// corners.
bool Meets(const Piece& rectangle, const glm::dvec3& eye, const glm::dvec3& ray, bool has_no_top) {
  const glm::dvec3 corner = rectangle.positions[0];
  const glm::dvec3 across = glm::dvec3(rectangle.positions[1]) - corner;
  const glm::dvec3 up = glm::dvec3(rectangle.positions[3]) - corner;
  const glm::dvec3 normal = glm::cross(across, up);
  const double distance = glm::dot(corner - eye, normal) / glm::dot(ray, normal);
  const glm::dvec3 place = eye + ray * distance - corner;
  const double u = glm::dot(place, across) / glm::dot(across, across);
  const double v = glm::dot(place, up) / glm::dot(up, up);
  return distance > 0 && u >= 0 && u <= 1 && v >= 0 && (v <= 1 || has_no_top);
}

}  // namespace

Patch UncoveredPaint(const Proxy& proxy) {
  constexpr int kSide = 256;
  const Piece& piece = proxy.piece;
  Gray8Image covered(kSide, kSide);
  const auto place = [&](const glm::vec3& position) {
    return glm::dvec3(piece.uvs[&position - piece.positions.data()] * float{kSide}, 0);
  };
  Rasterize(piece, {kSide, kSide}, place,
            [&](const Fragment& fragment) { covered.at(fragment.x, fragment.y) = 1; });
  return PatchOf(covered, [&](const glm::dvec2& uv) { return IsPainted(piece, uv); });
}

Patch PastTheEdge(const Set& set, const View& view) {
  constexpr glm::ivec2 kSize(192, 108);
  Gray8Image covered(kSize.x, kSize.y);
  const glm::dmat4 to_clip = view.ToClip();
  const auto place = [&](const glm::vec3& position) {
    const glm::dvec4 clip = to_clip * glm::dvec4(position, 1);
    return clip.w > 0 ? glm::dvec3((glm::dvec2(clip) / clip.w + 1.0) / 2.0 * glm::dvec2(kSize), 0)
                      : glm::dvec3(NAN);
  };
  Rasterize(set.terrain, kSize, place,
            [&](const Fragment& fragment) { covered.at(fragment.x, fragment.y) = 1; });
  for (const Proxy& proxy : set.proxies) {
    Rasterize(proxy.piece, kSize, place, [&](const Fragment& fragment) {
      if (IsPainted(proxy.piece, fragment.uv)) covered.at(fragment.x, fragment.y) = 1;
    });
  }
  // These may reach behind the eye, so they are met by rays.
  for (int y = 0; y < kSize.y; ++y) {
    for (int x = 0; x < kSize.x; ++x) {
      const glm::dvec3 ray = view.RayAt((glm::dvec2(x, y) + 0.5) / glm::dvec2(kSize) * 2.0 - 1.0);
      uint8_t& cell = covered.at(x, y);
      for (const Piece& water : set.waters) cell = cell != 0 || Meets(water, view.eye, ray, false);
      for (const Piece& row : set.scenery) cell = cell != 0 || Meets(row, view.eye, ray, true);
    }
  }
  return PatchOf(covered, [](const glm::dvec2& /*place*/) { return true; });
}

}  // namespace kiln::painted
