#include "render/toon/toon_meshes.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

#include "render/toon/character.h"

namespace kiln {
namespace {

// This many vertices take about 80 MiB.
constexpr size_t kMaxCachedVertices = 1'500'000;

DrawableMesh UploadEffect(const PaletteMesh& mesh, std::span<const uint32_t> indices,
                          gl::Attribute normals = {}) {
  return {"effect",
          {.indices = indices,
           .positions = mesh.positions,
           .normals = normals,
           .custom = {mesh.looks, mesh.channels[0], mesh.channels[1], mesh.channels[2]}}};
}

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
    vertices_ += part.positions.size();
  }
  return pose;
}

void PoseCache::Trim() {
  if (vertices_ <= kMaxCachedVertices) return;
  poses_.clear();
  vertices_ = 0;
}

DrawableMesh UploadSolid(const PaletteMesh& mesh, const glm::vec3& to_viewer) {
  std::vector<glm::vec3> normals = mesh.normals;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<const uint32_t> corners = std::span(mesh.indices).subspan(i, 3);
    const glm::vec3 first = mesh.positions[corners[0]];
    const glm::vec3 normal =
        glm::cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    for (const uint32_t corner : corners) {
      if (mesh.normals[corner] == glm::vec3(0))
        normals[corner] += NearnessOf(normal, to_viewer) < 0 ? -normal : normal;
    }
  }
  return UploadEffect(mesh, mesh.indices, normals);
}

SortedGlow::SortedGlow(const EffectGeometry& effects, const glm::vec3& to_viewer) {
  for (const glm::vec3& point : effects.sort_points) nearness_.push_back(NearnessOf(point, to_viewer));
  std::vector<uint32_t> order(nearness_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t triangle) { return nearness_[triangle]; });
  nearness_ = Gather(nearness_, order);
  std::vector<uint32_t> indices;
  for (const uint32_t triangle : order) {
    const auto first = effects.glow.indices.begin() + 3 * triangle;
    indices.insert(indices.end(), first, first + 3);
  }
  mesh_ = UploadEffect(effects.glow, indices);
}

void SortedGlow::DrawUpTo(const gl::Pass& pass, float nearness) {
  const auto end = static_cast<int>(std::ranges::upper_bound(nearness_, nearness) - nearness_.begin());
  if (end > drawn_) mesh_->Draw(pass, drawn_, end - drawn_);
  drawn_ = std::max(drawn_, end);
}

}  // namespace kiln
