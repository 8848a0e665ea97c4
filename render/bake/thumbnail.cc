#include "render/bake/thumbnail.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "image/color.h"
#include "image/resample.h"
#include "render/bake/snapshot.h"

namespace kiln {
namespace {

constexpr int kFactor = 3;
const glm::vec3 kToKeyLight = glm::normalize(glm::vec3(-0.25, 0.8, 0.65));
constexpr glm::vec3 kKeyLight(0.85, 0.78, 0.66);
constexpr glm::vec3 kSkylight(0.45, 0.5, 0.6);
constexpr glm::vec3 kBounceLight(0.24, 0.22, 0.2);

// A square view that just holds the surface.
Outlook Framing(const Surface& surface, const glm::dvec3& towards) {
  const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(0, 1, 0), towards));
  const glm::dmat3 axes(right, glm::cross(towards, right), towards);
  const Box box = surface.Bounds(glm::transpose(axes));
  const double across = 0.53 * std::max({box.size().x, box.size().y, 1e-3 * box.size().z});
  return {axes * ((box.low + box.high) / 2.0),
          axes[0],
          axes[1],
          {across, across, std::max(box.size().z / 2, across)}};
}

class Sun {
 public:
  Sun(SubsampleRenderer& renderer, const Surface& surface, int side)
      : outlook_(Framing(surface, kToKeyLight)),
        to_clip_(outlook_.ModelToClip()),
        seen_(TakeSnapshot(renderer, outlook_, glm::ivec2(side), kFactor)) {}

  bool Reaches(const glm::vec3& point, const glm::vec3& normal) const {
    // Far enough out that a surface does not shade itself.
    const auto lift = static_cast<float>(3 * outlook_.reach.x / seen_.width());
    const glm::vec3 clip = to_clip_ * glm::vec4(point + lift * (normal + kToKeyLight), 1);
    const glm::ivec2 at = glm::clamp((glm::vec2(clip) * 0.5F + 0.5F) * static_cast<float>(seen_.width()),
                                     0.0F, static_cast<float>(seen_.width() - 1));
    return clip.z >= seen_.samples.front[static_cast<size_t>(at.y) * seen_.width() + at.x];
  }

 private:
  Outlook outlook_;
  glm::mat4 to_clip_;
  Snapshot seen_;
};

glm::vec3 Shade(const Snapshot& snapshot, const Sun& sun, int x, int y) {
  const size_t index = static_cast<size_t>(y) * snapshot.width() + x;
  const glm::vec3 normal = snapshot.NormalAt(index);
  glm::vec3 light = glm::mix(kBounceLight, kSkylight, normal.y * 0.5F + 0.5F);
  if (sun.Reaches(snapshot.PointAt(x, y), normal))
    light += kKeyLight * std::max(glm::dot(normal, kToKeyLight), 0.0F);
  const auto& [red, green, blue, unused] = snapshot.samples.emission[index];
  return snapshot.AlbedoAt(index) * light + glm::vec3(red, green, blue) / 65535.0F;
}

}  // namespace

absl::StatusOr<Image> DrawThumbnail(gl::Device& device, const Surface& surface, int side, bool head_on) {
  KILN_ASSIGN_OR_RETURN(auto renderer, SubsampleRenderer::Create(device, surface, /*emissive_scale=*/1,
                                                                 glm::ivec2(side * kFactor), /*peel=*/false));
  const Sun sun(renderer, surface, side);
  const glm::dvec3 towards = head_on ? glm::dvec3(0, 0, 1) : glm::normalize(glm::dvec3(0.55, 0.5, 0.85));
  const Snapshot snapshot = TakeSnapshot(renderer, Framing(surface, towards), glm::ivec2(side), kFactor);
  KILN_RETURN_IF_ERROR(device.CheckHealth());
  const auto sample = [&](int x, int y) {
    const size_t index = static_cast<size_t>(y) * snapshot.width() + x;
    if (snapshot.samples.front[index] == 0) return glm::vec4(0);
    return glm::vec4(head_on ? snapshot.AlbedoAt(index) : Shade(snapshot, sun, x, y), 1);
  };
  return BoxFiltered(glm::ivec2(side * kFactor), glm::ivec2(side), sample, ResolveCoverage);
}

}  // namespace kiln
