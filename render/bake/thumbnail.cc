#include "render/bake/thumbnail.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "image/color.h"
#include "image/resample.h"
#include "render/bake/snapshot.h"
#include "render/core/frame.h"
#include "render/core/physical.h"

namespace kiln {
namespace {

constexpr int kFactor = 3;

// Takes glTF's axes to the game's, or back.
glm::vec3 SwapYAndZ(const glm::vec3& vector) { return {vector.x, vector.z, vector.y}; }

// Returns a square view that just holds the surface.
Camera FitCamera(const Surface& surface, const glm::dvec3& towards) {
  const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(0, 1, 0), towards));
  const glm::dmat3 axes(right, glm::cross(towards, right), towards);
  const Box box = surface.Bounds(glm::transpose(axes));
  const double across = 0.53 * std::max({box.size().x, box.size().y, 1e-3 * box.size().z});
  return Camera::Orthographic(axes * ((box.low + box.high) / 2.0), axes[0], axes[1],
                              {across, across, std::max(box.size().z / 2, across)});
}

// Lights a surface by the default sky, with a shadow map for its sun.
class SunShader {
 public:
  SunShader(SubsampleRenderer& renderer, const Surface& surface, int side)
      : sun_(FitCamera(surface, SwapYAndZ(sky_.to_sun))),
        shadow_map_(TakeSnapshot(renderer, sun_, glm::ivec2(side), kFactor)) {}

  glm::vec3 Shade(const Snapshot& snapshot, const glm::vec3& to_viewer, int x, int y) const {
    const size_t index = snapshot.samples.IndexOf(x, y);
    const glm::vec3 normal = snapshot.NormalAt(index);
    const auto& [metallic, roughness, specular, marks] = snapshot.samples.surface[index].material;
    const auto& [red, green, blue, unused] = snapshot.samples.emission[index];
    const SurfacePoint point{snapshot.AlbedoAt(index), SwapYAndZ(normal),
                             DecodeLinear({metallic, roughness, specular})};
    return ToneMap(
        ShadePhysical(point, SwapYAndZ(to_viewer), sky_, SunVisibility(snapshot.PointAt(x, y), normal)) +
        glm::vec3(red, green, blue) / 65535.0F);
  }

 private:
  float SunVisibility(const glm::vec3& point, const glm::vec3& normal) const {
    const int side = shadow_map_.samples.size().x;
    // The ray starts far enough out that a surface does not shade itself.
    const auto lift = static_cast<float>(3 * sun_.half_size.x / side);
    const glm::vec3 clip = to_clip_ * glm::vec4(point + lift * (normal + glm::vec3(sun_.back)), 1);
    const glm::ivec2 at =
        glm::clamp(glm::ivec2((glm::vec2(clip) * 0.5F + 0.5F) * static_cast<float>(side)), 0, side - 1);
    return clip.z >= shadow_map_.samples.front[shadow_map_.samples.IndexOf(at.x, at.y)] ? 1 : 0;
  }

  Sky sky_ = SkyAt();
  Camera sun_;
  glm::mat4 to_clip_ = sun_.world_to_clip;
  Snapshot shadow_map_;
};

}  // namespace

absl::StatusOr<Image> DrawThumbnail(gl::Device& device, const Surface& surface, int side, bool head_on) {
  SubsampleRenderer renderer(device, surface, /*emissive_scale=*/1, glm::ivec2(side * kFactor),
                             /*peel=*/false);
  const SunShader sun(renderer, surface, side);
  const glm::dvec3 towards = head_on ? glm::dvec3(0, 0, 1) : glm::normalize(glm::dvec3(0.55, 0.5, 0.85));
  const Snapshot snapshot = TakeSnapshot(renderer, FitCamera(surface, towards), glm::ivec2(side), kFactor);
  KILN_RETURN_IF_ERROR(device.CheckHealth());
  const auto sample = [&](int x, int y) {
    const size_t index = snapshot.samples.IndexOf(x, y);
    if (snapshot.samples.front[index] == 0) return glm::vec4(0);
    return glm::vec4(head_on ? snapshot.AlbedoAt(index) : sun.Shade(snapshot, towards, x, y), 1);
  };
  return BoxFiltered(glm::ivec2(side * kFactor), glm::ivec2(side), sample, ResolveCoverage);
}

}  // namespace kiln
