#include "render/core/camera.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <array>

#include "shaders/uniforms.h"

namespace kiln {

namespace {

// Returns the row of a matrix that measures a point along `axis`, from `origin`.
glm::dvec4 RowAlong(const glm::dvec3& axis, const glm::dvec3& origin, double at_origin = 0) {
  return {axis, at_origin - glm::dot(axis, origin)};
}

}  // namespace

Camera Camera::Orthographic(const glm::dvec3& centre, const glm::dvec3& right, const glm::dvec3& up,
                            const glm::dvec3& half_size) {
  // This keeps every surface clear of the depth that means "nothing here".
  constexpr double kDepthMargin = 1.1;
  const glm::dvec3 back = glm::cross(right, up);
  const glm::dmat4 rows(RowAlong(right / half_size.x, centre), RowAlong(-up / half_size.y, centre),
                        RowAlong(back / (2 * kDepthMargin * half_size.z), centre, 0.5), {0, 0, 0, 1});
  return {glm::transpose(rows), centre, right, up, back, half_size};
}

Camera Camera::Sheared(const Projection& projection, const Rect& window, const DepthRange& depths) {
  const glm::dvec3 right = projection.Right();
  const glm::dvec3 down = projection.Down();
  const glm::dvec2 texels_per_unit(projection.Scale(), projection.DownwardScale());
  const glm::dvec2 half = glm::dvec2(window.size()) / 2.0;
  const glm::dvec2 centre = glm::dvec2(window.corner()) + half;
  const glm::dmat4 rows(glm::dvec4(right * texels_per_unit.x, -centre.x) / half.x,
                        glm::dvec4(down * texels_per_unit.y, -centre.y) / half.y,
                        glm::dvec4(projection.DepthAxis(), -depths.HeightAt(0)) / depths.span, {0, 0, 0, 1});
  return {glm::transpose(rows),
          projection.HeightGivesPosition() ? projection.ToGame(centre, 0) : projection.AtDepth(centre, 0),
          right,
          -down,
          projection.TowardsViewer(),
          half / texels_per_unit,
          projection,
          window,
          depths};
}

Camera Camera::Perspective(const glm::dvec3& eye, const glm::dvec3& right, const glm::dvec3& back,
                           const glm::dvec2& half_size, double near) {
  const glm::dvec3 up = glm::cross(back, right);
  const glm::dmat4 rows(RowAlong(right / half_size.x, eye), RowAlong(-up / half_size.y, eye), {0, 0, 0, near},
                        RowAlong(-back, eye));
  return {glm::transpose(rows), eye, right, up, back, half_size};
}

CameraUniforms Camera::Uniforms(const glm::dmat4& model_to_world) const {
  const glm::dvec2 tile_size(projection.tile_width, projection.tile_height);
  return {.world_to_clip = world_to_clip * model_to_world,
          .eye = eye,
          .to_viewer = back,
          .tile_size = tile_size,
          .px_per_unit = static_cast<float>(projection.px_per_unit),
          .shear = tile_size / (2 * projection.px_per_unit),
          .window_corner = window.corner(),
          .window_size = window.size(),
          .base_height = static_cast<float>(depths.base_height),
          .base_depth = static_cast<float>(depths.base_depth),
          .depth_span = static_cast<float>(depths.span)};
}

absl::Status CheckCamera(const Camera& camera) {
  constexpr double kToleranceTexels = 0.05;
  const Projection& projection = camera.projection;
  const glm::dvec2 corner(camera.window.corner());
  const glm::dvec2 size(camera.window.size());
  const std::array<glm::dvec3, 6> points = {{{0, 0, 0},
                                             {1, 0, 0},
                                             {0, 1, 0},
                                             {0, 0, 1},
                                             projection.AtDepth({0, 0}, 1),
                                             projection.AtDepth(corner + size, 2)}};
  for (const glm::dvec3& point : points) {
    const glm::dvec2 clip(glm::mat4(camera.world_to_clip) * glm::vec4(point, 1));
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
