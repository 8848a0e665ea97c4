#include "render/bake/snapshot.h"

#include <glm/matrix.hpp>

namespace kiln {

glm::vec3 Snapshot::PointAt(int x, int y) const {
  const glm::vec2 clip = (glm::vec2(x, y) + 0.5F) / glm::vec2(samples.size()) * 2.0F - 1.0F;
  return clip_to_model * glm::vec4(clip, samples.front[samples.IndexOf(x, y)], 1);
}

glm::vec3 Snapshot::AlbedoAt(size_t index) const {
  const auto& [red, green, blue] = samples.surface[index].albedo;
  return glm::vec3(red, green, blue) / 65535.0F;
}

glm::vec3 Snapshot::NormalAt(size_t index) const {
  const auto& [x, y, z] = samples.surface[index].normal;
  return glm::vec3(x, y, z) / 32767.0F;
}

Snapshot TakeSnapshot(SubsampleRenderer& renderer, const Camera& camera, glm::ivec2 size, int factor) {
  Snapshot snapshot{{.window = {0, 0, size.x, size.y}, .factor = factor}, glm::inverse(camera.world_to_clip)};
  renderer.Render({camera}, snapshot.samples);
  return snapshot;
}

}  // namespace kiln
