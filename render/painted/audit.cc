#include "render/painted/audit.h"

#include <glm/geometric.hpp>

#include "render/geometry/box.h"
#include "render/painted/raster.h"

namespace kiln::painted {
namespace {

// Measures the patch of cells that are 0, among those for which `counts` is true.
template <typename Counts>
Patch PatchOf(const Gray8Image& covered, const Counts& counts) {
  double all = 0;
  double bare = 0;
  glm::dvec2 sum(0);
  for (int y = 0; y < covered.height; ++y) {
    for (int x = 0; x < covered.width; ++x) {
      const glm::dvec2 place = (glm::dvec2(x, y) + 0.5) / glm::dvec2(covered.size());
      if (!counts(place)) continue;
      ++all;
      if (covered.at(x, y) != 0) continue;
      ++bare;
      sum += place;
    }
  }
  return bare == 0 ? Patch() : Patch{bare / all, sum / bare};
}

// Returns whether a ray hits a piece that is one rectangle. With `has_no_top`, it extends upwards for ever.
bool RayHitsRectangle(const Piece& rectangle, const glm::dvec3& eye, const glm::dvec3& ray, bool has_no_top) {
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

// The side of the grids in which a proxy is searched for doubled paint.
constexpr int kTraceSide = 128;

// The nearest paint along one ray from the eye.
struct RayHit {
  double distance = INFINITY;
  glm::vec2 uv{0};
  // The position on the screen, from (-1, -1) to (1, 1).
  glm::dvec2 place{0};
  // The distance to the nearest face, even if that is clear here.
  double to_face = INFINITY;
};

// Traces a piece through a grid that just covers it. Returns an empty grid if it is out of view.
Grid<RayHit> TracePaint(const Piece& piece, const Camera& view) {
  const glm::dmat4 to_clip = view.world_to_clip;
  const auto project = [&](const glm::vec3& position) {
    const glm::dvec4 clip = to_clip * glm::dvec4(position, 1);
    return glm::dvec3(glm::dvec2(clip) / clip.w, clip.w);
  };
  Box box;
  for (const glm::vec3& position : piece.positions) box.Include(project(position));
  if (box.low.z <= 0 || std::max(box.low.x, box.low.y) > 1 || std::min(box.high.x, box.high.y) < -1)
    return {};
  const glm::dvec2 cell = glm::dvec2(box.size()) / double{kTraceSide};
  // Values that are divided by distance interpolate linearly across the screen.
  Piece divided = piece;
  for (size_t i = 0; i < piece.uvs.size(); ++i) divided.uvs[i] /= project(piece.positions[i]).z;
  const auto place = [&](const glm::vec3& position) {
    const glm::dvec3 seen = project(position);
    return glm::dvec3(glm::dvec2(seen - box.low) / cell, 1 / seen.z);
  };
  Grid<RayHit> hits(kTraceSide, kTraceSide);
  Rasterize(divided, {kTraceSide, kTraceSide}, place, [&](const Fragment& fragment) {
    const double distance = 1 / fragment.depth;
    const glm::vec2 uv = fragment.uv * static_cast<float>(distance);
    RayHit& hit = hits.at(fragment.x, fragment.y);
    hit.to_face = std::min(hit.to_face, distance);
    if (distance >= hit.distance || !IsPainted(piece, uv)) return;
    hit = {distance, uv, glm::dvec2(box.low) + cell * (glm::dvec2(fragment.x, fragment.y) + 0.5),
           hit.to_face};
  });
  return hits;
}

// Returns, for each part of the painting, the nearness of the front face that carries it.
Grid<double> FrontOf(const Piece& piece, double pitch) {
  Grid<double> front(kTraceSide, kTraceSide, -INFINITY);
  const auto place = [&](const glm::vec3& position) {
    return glm::dvec3(piece.uvs[&position - piece.positions.data()] * float{kTraceSide},
                      NearnessOf(position, pitch));
  };
  Rasterize(piece, {kTraceSide, kTraceSide}, place, [&](const Fragment& fragment) {
    front.at(fragment.x, fragment.y) = std::max(front.at(fragment.x, fragment.y), fragment.depth);
  });
  return front;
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

DoubledAreas DoubledPaint(const Proxy& proxy, const Camera& view, double pitch) {
  // A copy that lies fewer metres behind than this barely slides out from under the first.
  constexpr double kLeastDepth = 1;
  const Grid<RayHit> hits = TracePaint(proxy.piece, view);
  if (hits.cells.empty()) return {};
  const Grid<double> front = FrontOf(proxy.piece, pitch);
  double painted = 0;
  DoubledAreas doubling;
  const auto count = [](Patch& patch, const glm::vec2& uv) {
    patch.middle += (glm::clamp(glm::dvec2(uv), 0.0, 1.0) - patch.middle) / ++patch.share;
  };
  for (const RayHit& hit : hits.cells) {
    if (std::isinf(hit.distance)) continue;
    ++painted;
    const glm::ivec2 texel = glm::clamp(glm::ivec2(hit.uv * float{kTraceSide}), 0, kTraceSide - 1);
    const double nearness = NearnessOf(view.eye + view.RayAt(hit.place) * hit.distance, pitch);
    const bool is_in_view = std::max(std::abs(hit.place.x), std::abs(hit.place.y)) <= 1;
    if (!is_in_view || front.at(texel) - nearness < kLeastDepth) continue;
    count(doubling.all, hit.uv);
    if (hit.distance - hit.to_face >= kLeastDepth) count(doubling.ghosts, hit.uv);
  }
  for (Patch* patch : {&doubling.all, &doubling.ghosts}) patch->share /= std::max(painted, 1.0);
  return doubling;
}

Patch PastTheEdge(const Set& set, const Camera& view) {
  constexpr glm::ivec2 kSize(192, 108);
  Gray8Image covered(kSize);
  const glm::dmat4 to_clip = view.world_to_clip;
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
  // Water and scenery may reach behind the eye, so they are ray-traced instead of rasterised.
  for (int y = 0; y < kSize.y; ++y) {
    for (int x = 0; x < kSize.x; ++x) {
      const glm::dvec3 ray = view.RayAt((glm::dvec2(x, y) + 0.5) / glm::dvec2(kSize) * 2.0 - 1.0);
      uint8_t& cell = covered.at(x, y);
      for (const Piece& water : set.waters) cell = cell != 0 || RayHitsRectangle(water, view.eye, ray, false);
      for (const Piece& row : set.scenery) cell = cell != 0 || RayHitsRectangle(row, view.eye, ray, true);
    }
  }
  return PatchOf(covered, [](const glm::dvec2& /*place*/) { return true; });
}

}  // namespace kiln::painted
