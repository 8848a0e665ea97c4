// Draws pieces without OpenGL, for shadows, guides and checks.
#pragma once

#include <glm/common.hpp>

#include <cmath>

#include "render/painted/piece.h"

namespace kiln::painted {

struct Fragment {
  int x;
  int y;
  // The depth that `place` gave the corners, interpolated.
  double depth;
  glm::vec2 uv;
  size_t triangle;
};

// Visits the pixels whose centres each triangle covers. `place` gives a position's pixel and depth, or NaN to
// leave its triangles out. Interpolation is not perspective-correct.
template <typename Place, typename Visit>
void Rasterize(const Piece& piece, glm::ivec2 size, const Place& place, const Visit& visit) {
  // This slack keeps rounding from leaving a pixel between two triangles.
  constexpr double kSlack = -1e-9;
  std::vector<glm::dvec3> places(piece.positions.size());
  std::ranges::transform(piece.positions, places.begin(), place);
  for (size_t i = 0; i < piece.triangles.size(); i += 3) {
    const uint32_t* corners = &piece.triangles[i];
    const glm::dvec3 a = places[corners[0]];
    const glm::dvec3 ab = places[corners[1]] - a;
    const glm::dvec3 ac = places[corners[2]] - a;
    const double area = ab.x * ac.y - ab.y * ac.x;
    if (!std::isnormal(area)) continue;
    const auto pixel = [&](const glm::dvec3& offset) {
      return glm::ivec2(glm::clamp(glm::dvec2(a + offset) + 0.5, glm::dvec2(0), glm::dvec2(size)));
    };
    const glm::ivec2 low = pixel(glm::min(glm::min(ab, ac), 0.0) - 1e-6);
    const glm::ivec2 high = pixel(glm::max(glm::max(ab, ac), 0.0) + 1e-6);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const glm::dvec2 to(x + 0.5 - a.x, y + 0.5 - a.y);
        const double b = (to.x * ac.y - to.y * ac.x) / area;
        const double c = (ab.x * to.y - ab.y * to.x) / area;
        if (b < kSlack || c < kSlack || 1 - b - c < kSlack) continue;
        const glm::vec2 uv = piece.uvs[corners[0]] * static_cast<float>(1 - b - c) +
                             piece.uvs[corners[1]] * static_cast<float>(b) +
                             piece.uvs[corners[2]] * static_cast<float>(c);
        visit(Fragment{x, y, a.z + b * ab.z + c * ac.z, uv, i / 3});
      }
    }
  }
}

}  // namespace kiln::painted
