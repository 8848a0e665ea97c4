#include "render/toon/pose_cache.h"

#include "render/toon/character.h"

namespace kiln {
namespace {

// This many vertices take about 100 MiB.
constexpr size_t kMaxCachedVertices = 1'500'000;

}  // namespace

const PoseCache::Pose& PoseCache::Of(const Actor& actor, gl::Resources& resources) {
  const auto [entry, is_new] = poses_.try_emplace({actor.character, actor.action, actor.step});
  Pose& pose = entry->second;
  if (!is_new) return pose;
  Surface surface = actor.character->Posed(actor.action, actor.step);
  pose.bounds = surface.Bounds();
  for (kiln::Part& part : surface.parts) {
    if (part.indices.empty()) continue;
    const Material& material = surface.materials[part.material];
    part.colors.resize(part.positions.size(), glm::vec4(1));
    for (glm::vec4& color : part.colors) color *= material.base_color;
    DrawableMesh mesh("character",
                      {part.indices, part.positions, part.normals, {}, part.colors, {part.uvs[kBaseMap]}});
    mesh.AddMap(resources, material, kBaseMap);
    pose.parts.push_back({std::move(mesh), material});
    pose.points.insert(pose.points.end(), part.positions.begin(), part.positions.end());
    vertices_ += part.positions.size();
  }
  return pose;
}

void PoseCache::Trim() {
  if (vertices_ <= kMaxCachedVertices) return;
  poses_.clear();
  vertices_ = 0;
}

}  // namespace kiln
