#include "render/bake/camera.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <array>

namespace kiln {

glm::dmat4 GameToClip(const Projection& projection, const Rect& window, const HeightSpan& span) {
  const glm::dvec3 right = glm::normalize(glm::dvec3(1, -1, 0));
  const glm::dvec3 down = glm::cross(projection.TowardsViewer(), right);
  const double texels_across = projection.tile_width / std::numbers::sqrt2;
  const double texels_down = projection.px_per_unit / -down.z;

  const glm::dvec2 half(window.width / 2.0, window.height / 2.0);
  const glm::dvec2 centre = glm::dvec2(window.x, window.y) + half;
  const glm::dmat4 rows(glm::dvec4(right * texels_across, -centre.x) / half.x,
                        glm::dvec4(down * texels_down, -centre.y) / half.y,
                        glm::dvec4(0, 0, 1, -span.low) / (span.high - span.low), glm::dvec4(0, 0, 0, 1));
  return glm::transpose(rows);
}

absl::Status CheckCamera(const glm::mat4& game_to_clip, const Projection& projection, const Rect& window) {
  constexpr double kToleranceTexels = 0.05;
  const glm::dvec2 corner(window.x, window.y);
  const glm::dvec2 size(window.width, window.height);
  const std::array<glm::dvec3, 6> points = {{{0, 0, 0},
                                             {1, 0, 0},
                                             {0, 1, 0},
                                             {0, 0, 1},
                                             projection.ToGame({0, 0}, 1),
                                             projection.ToGame(corner + size, 2)}};
  for (const glm::dvec3& point : points) {
    const glm::dvec2 clip(game_to_clip * glm::vec4(point, 1));
    const double error = glm::distance(corner + (clip + 1.0) / 2.0 * size, projection.ToScreen(point));
    if (!(error <= kToleranceTexels)) {
      return absl::InternalError(
          fmt::format("the camera puts ({:g}, {:g}, {:g}) {:.3f} px from the projection", point.x, point.y,
                      point.z, error));
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln
