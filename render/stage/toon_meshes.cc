#include "render/stage/toon_meshes.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

#include "render/stage/character.h"

namespace kiln {
namespace {

// About 80 MiB.
constexpr size_t kMostVertices = 1'500'000;

gl::VertexArray Upload(const TonedMesh& mesh, std::span<const uint32_t> indices) {
  gl::VertexArray vertices("effect", indices);
  vertices.SetAttribute(0, mesh.positions);
  vertices.SetAttribute(2, mesh.looks);
  for (int i = 0; i < 3; ++i) vertices.SetAttribute(3 + i, mesh.channels[i]);
  return vertices;
}

}  // namespace

const PoseCache::Pose& PoseCache::Of(const Actor& actor) {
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
    gl::VertexArray vertices("character", part.indices);
    vertices.SetAttribute(0, part.positions);
    vertices.SetAttribute(1, part.normals);
    vertices.SetAttribute(2, part.colors);
    vertices.SetAttribute(3, part.uvs[kBaseMap]);
    pose.parts.push_back({std::move(vertices), material});
    vertices_ += part.positions.size();
  }
  return pose;
}

void PoseCache::Trim() {
  if (vertices_ <= kMostVertices) return;
  poses_.clear();
  vertices_ = 0;
}

std::optional<gl::VertexArray> UploadSolid(const TonedMesh& mesh) {
  if (mesh.indices.empty()) return std::nullopt;
  // Points with no normal take their triangles', on the side that faces the viewer.
  std::vector<glm::vec3> normals = mesh.normals;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<const uint32_t> corners = std::span(mesh.indices).subspan(i, 3);
    const glm::vec3 first = mesh.positions[corners[0]];
    const glm::vec3 normal =
        glm::cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    for (const uint32_t corner : corners) {
      if (mesh.normals[corner] == glm::vec3(0)) normals[corner] += NearnessOf(normal) < 0 ? -normal : normal;
    }
  }
  gl::VertexArray vertices = Upload(mesh, mesh.indices);
  vertices.SetAttribute(1, normals);
  return vertices;
}

SortedGlow::SortedGlow(const Sketch& sketch) {
  if (sketch.nearness.empty()) return;
  std::vector<uint32_t> order(sketch.nearness.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return sketch.nearness[a] < sketch.nearness[b]; });
  nearness_ = Gather(sketch.nearness, order);
  std::vector<uint32_t> indices;
  for (const uint32_t triangle : order) {
    const auto first = sketch.glow.indices.begin() + 3 * triangle;
    indices.insert(indices.end(), first, first + 3);
  }
  vertices_ = Upload(sketch.glow, indices);
}

void SortedGlow::DrawUpTo(float nearness) {
  const auto end =
      static_cast<int>(std::upper_bound(nearness_.begin(), nearness_.end(), nearness) - nearness_.begin());
  if (vertices_ && end > drawn_) vertices_->Draw(drawn_, end - drawn_);
  drawn_ = std::max(drawn_, end);
}

}  // namespace kiln
