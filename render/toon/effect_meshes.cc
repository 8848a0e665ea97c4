#include "render/toon/effect_meshes.h"

#include <glm/geometric.hpp>

#include <algorithm>

#include "image/color.h"
#include "image/noise.h"

namespace kiln {
namespace {

constexpr int kPictureUnit = 0;
constexpr int kMaskUnit = 2;

// Returns the mask that tears fire and smoke: large round lumps with smaller ones upon them.
const std::shared_ptr<const Image>& Lumps() {
  constexpr int kSide = 64;
  static const auto kLumps = std::make_shared<const Image>(GridOf({kSide, kSide}, [](int x, int y) {
    const glm::vec2 place = (glm::vec2(x, y) + 0.5F) / float{kSide};
    const float distance = 0.7F * CellNoise(place, 4, 1) + 0.3F * CellNoise(place, 8, 2);
    const uint8_t level = ToLevel(1.25F - 1.75F * distance);
    return Rgba{level, level, level, 255};
  }));
  return kLumps;
}

// Vertices that have no normal take their triangles', on the side that faces the viewer.
std::vector<glm::vec3> NormalsOf(const EffectMesh& mesh, const glm::vec3& to_viewer) {
  std::vector<glm::vec3> normals = mesh.normals;
  for (size_t i = 0; i < mesh.indices.size() && mesh.paint.solid; i += 3) {
    const std::span<const uint32_t> corners = std::span(mesh.indices).subspan(i, 3);
    const glm::vec3 first = mesh.positions[corners[0]];
    const glm::vec3 normal =
        glm::cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    for (const uint32_t corner : corners) {
      if (mesh.normals[corner] == glm::vec3(0))
        normals[corner] += glm::dot(normal, to_viewer) < 0 ? -normal : normal;
    }
  }
  return normals;
}

bool IsCut(const EffectMesh& mesh) {
  return std::ranges::any_of(mesh.grains, [](const glm::vec4& grain) { return grain.z > 0 || grain.w != 0; });
}

std::vector<std::string> DefinesOf(const EffectMesh& mesh) {
  using enum EffectPaint::Colors;
  const EffectPaint& paint = mesh.paint;
  std::vector<std::string> defines;
  for (const auto& [define, holds] : {std::pair("SOLID", paint.solid),
                                      {"CUT", IsCut(mesh)},
                                      {"OWN_COLORS", mesh.has_own_colors()},
                                      {"TEXTURED", paint.picture != nullptr},
                                      {"IN_TONES", paint.colors == kCutIntoTones},
                                      {"ADDED", paint.colors == kOwnAdded},
                                      {"ON_BLACK", paint.is_on_black}}) {
    if (holds) defines.emplace_back(define);
  }
  return defines;
}

DrawableMesh Upload(const EffectMesh& mesh, std::span<const uint32_t> indices, const glm::vec3& to_viewer,
                    gl::Resources& resources) {
  const std::vector<glm::vec3> normals = NormalsOf(mesh, to_viewer);
  DrawableMesh uploaded(
      "effect", {.indices = indices,
                 .positions = mesh.positions,
                 .normals = normals,
                 .colors = mesh.colors,
                 .uvs = {mesh.uvs},
                 .custom = {mesh.looks, mesh.channels[0], mesh.channels[1], mesh.channels[2], mesh.grains}});
  const EffectPaint& paint = mesh.paint;
  if (paint.picture)
    uploaded.AddTexture(kPictureUnit, resources.GetTexture(paint.picture, TextureUse::kCutOut),
                        {paint.sampling});
  uploaded.AddTexture(kMaskUnit, resources.GetTexture(paint.mask ? paint.mask : Lumps(), TextureUse::kData),
                      {{.mipmapped = paint.mask != nullptr}});
  return uploaded;
}

}  // namespace

EffectMeshes::EffectMeshes(const EffectGeometry& effects, const glm::vec3& to_viewer,
                           gl::Resources& resources) {
  glow_.reserve(effects.glow.size());
  for (const GlowTriangle& triangle : effects.glow)
    glow_.push_back(
        {triangle.lies ? -INFINITY : glm::dot(triangle.at, to_viewer), triangle.mesh, triangle.first_index});
  std::ranges::stable_sort(glow_, {}, &SortedTriangle::nearness);
  std::vector<std::vector<uint32_t>> sorted(effects.meshes.size());
  for (const SortedTriangle& triangle : glow_) {
    const auto first = effects.meshes[triangle.mesh].indices.begin() + triangle.first_index;
    sorted[triangle.mesh].insert(sorted[triangle.mesh].end(), first, first + 3);
  }
  for (size_t i = 0; i < effects.meshes.size(); ++i) {
    const EffectMesh& mesh = effects.meshes[i];
    const bool is_solid = mesh.paint.solid;
    meshes_.push_back(
        {Upload(mesh, is_solid ? mesh.indices : sorted[i], to_viewer, resources), DefinesOf(mesh), is_solid});
    if (mesh.indices.empty()) continue;
    Box& bounds = is_solid ? solid_bounds_ : glow_bounds_;
    bounds.Include(meshes_.back().mesh.bounds().low);
    bounds.Include(meshes_.back().mesh.bounds().high);
  }
}

void EffectMeshes::DrawSolids(const gl::Pass& pass, UseVariant use) const {
  for (const Uploaded& each : meshes_) {
    if (!each.is_solid || each.mesh.empty()) continue;
    use(each.defines);
    each.mesh.Draw(pass);
  }
}

void EffectMeshes::DrawGlowUpTo(const gl::Pass& pass, float nearness, UseVariant use) {
  const auto is_due = [&] { return glow_drawn_ < glow_.size() && glow_[glow_drawn_].nearness <= nearness; };
  // Each run of triangles of one mesh is one draw.
  while (is_due()) {
    const size_t first = glow_drawn_;
    while (is_due() && glow_[glow_drawn_].mesh == glow_[first].mesh) ++glow_drawn_;
    Uploaded& each = meshes_[glow_[first].mesh];
    const auto count = static_cast<int>(glow_drawn_ - first);
    use(each.defines);
    each.mesh.Draw(pass, each.drawn, count);
    each.drawn += count;
  }
}

}  // namespace kiln
