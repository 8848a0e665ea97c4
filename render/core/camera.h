// The one camera. shaders/camera.glsl declares what shaders see of it.
#pragma once

#include <glm/mat4x4.hpp>

#include "base/status.h"
#include "image/image.h"
#include "render/core/projection.h"

namespace kiln {

struct CameraUniforms;

// Maps heights to depths. A sheared camera's rays all rise towards the viewer, so height can serve as depth.
// In a level view, each of these heights is instead a distance along Projection::DepthAxis.
struct DepthRange {
  double HeightAt(double depth) const { return base_height + (depth - base_depth) * span; }

  double base_height = 0;
  // The height over which depth grows by 1.
  double span = 1;
  // The depth at `base_height`.
  double base_depth = 0;
};

// Clip space has (-1, -1) at the picture's top left, so that rows are read back from the top. Depth is
// between 0 and 1, and greater for nearer points.
struct Camera {
  // Looks at `centre` from any side, in right-handed axes. `right` and `up` are perpendicular unit vectors,
  // and `half_size` is how far it sees across, up and in depth.
  static Camera Orthographic(const glm::dvec3& centre, const glm::dvec3& right, const glm::dvec3& up,
                             const glm::dvec3& half_size);
  // Sees game space as a game does: an orthographic view of `window`, in screen texels, which is stretched
  // vertically to give the projection, and whose depth is sheared to follow height.
  static Camera Sheared(const Projection& projection, const Rect& window, const DepthRange& depths);
  // Looks from `eye`, away from `back`, in right-handed axes. `half_size` is what it sees at a distance of 1.
  // Depth is 1 at the distance `near`, and 0 infinitely far away.
  static Camera Perspective(const glm::dvec3& eye, const glm::dvec3& right, const glm::dvec3& back,
                            const glm::dvec2& half_size, double near);

  // Returns the direction from a perspective camera's eye through a point of clip space.
  glm::dvec3 RayAt(const glm::dvec2& clip) const {
    return right * clip.x * half_size.x - up * clip.y * half_size.y - back;
  }
  // Returns the place of a point in a sheared camera's picture.
  glm::vec2 PixelOf(const glm::dvec3& point) const {
    return projection.ToScreen(point) - glm::dvec2(window.corner());
  }
  // Returns the values for shaders/camera.glsl. Given a model's matrix, WorldToClip takes the model's points.
  CameraUniforms Uniforms(const glm::dmat4& model_to_world = glm::dmat4(1)) const;

  glm::dmat4 world_to_clip;
  // The camera's position and unit axes. `back` points towards the viewer.
  glm::dvec3 eye;
  glm::dvec3 right;
  glm::dvec3 up;
  glm::dvec3 back;
  glm::dvec2 half_size;

  // Only a sheared camera sets these.
  Projection projection;
  Rect window;
  DepthRange depths;
};

// Fails if a sheared camera's matrix, as the GPU gets it, is over 0.05 texels from its projection's formula.
absl::Status CheckCamera(const Camera& camera);

}  // namespace kiln
