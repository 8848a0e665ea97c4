#include "render/pixel/shadow_map.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace kiln::pixel {
namespace {

// The map has this many cells along a texel, unless its side would then pass the limit.
constexpr double kCellsPerTexel = 1.5;
constexpr double kLargestMapSide = 2040;
// The map reaches this many cells past the model, whose bones may have been snapped.
constexpr double kMapMargin = 3;
// A point is lifted this many texels off its surface, so that only shadows of some size show.
constexpr float kShadowLift = 1.2F;

}  // namespace

ShadowMap::ShadowMap(SubsampleRenderer& renderer, const Surface& surface, const SubsampleRenderer::View& view,
                     const glm::dvec3& to_light) {
  const glm::dvec3 right = glm::normalize(
      glm::cross(std::abs(to_light.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0), to_light));
  const glm::dmat3 axes(right, glm::cross(to_light, right), to_light);
  const Box box = surface.Bounds(glm::dmat4(glm::transpose(axes) * view.turn) * view.placement);
  const double scale = view.camera.projection.Scale();
  const double cell =
      std::max(1 / (kCellsPerTexel * scale), std::max(box.size().x, box.size().y) / kLargestMapSide);
  // The cells lie on one grid in every pose, so that what does not move keeps its shadow.
  const glm::dvec3 low = glm::floor(box.low / cell) - kMapMargin;
  const glm::dvec3 size = glm::ceil(box.high / cell) + kMapMargin - low;
  const Camera light =
      Camera::Orthographic(axes * ((low + size / 2.0) * cell), axes[0], axes[1], size * cell / 2.0);
  depths_ = renderer.RenderDepths({light, view.placement, view.turn}, glm::ivec2(size));
  const glm::dmat4 clip_to_map =
      glm::translate(glm::scale(glm::dmat4(1), {size.x / 2, size.y / 2, 1}), {1, 1, 0});
  to_map_ = glm::scale(clip_to_map * light.world_to_clip, glm::dvec3(1 / scale));
}

float ShadowMap::Visibility(const glm::vec3& point, const glm::vec3& normal) const {
  const glm::vec3 probe = to_map_ * glm::vec4(point + kShadowLift * normal, 1);
  const glm::vec2 corner = glm::floor(glm::vec2(probe) - 0.5F);
  const glm::vec2 share = glm::vec2(probe) - 0.5F - corner;
  const auto lit = [&](int x, int y) {
    const glm::ivec2 place = glm::ivec2(corner) + glm::ivec2(x, y);
    return !depths_.Contains(place) || depths_.at(place) <= probe.z ? 1.0F : 0.0F;
  };
  return glm::mix(glm::mix(lit(0, 0), lit(1, 0), share.x), glm::mix(lit(0, 1), lit(1, 1), share.x), share.y);
}

}  // namespace kiln::pixel
