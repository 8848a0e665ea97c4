#include "render/core/physical.h"

#include "render/core/glsl.h"

namespace kiln {
namespace glsl {
#include "shaders/physical.glsl"
}  // namespace glsl

[[gnu::flatten]] glm::vec3 ShadePhysical(const SurfacePoint& point, const glm::vec3& to_viewer,
                                         const Sky& sky, float sun_visibility) {
  return glsl::ShadeBySky(glsl::MakeBrdf(point.albedo, point.material, point.normal, to_viewer), sky,
                          /*sky_visibility=*/1, sun_visibility);
}

}  // namespace kiln
