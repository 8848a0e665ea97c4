#include "render/bake/subsample_renderer.h"

#include <glad/gl.h>
#include <glm/ext/vector_float1.hpp>

#include <string>

#include "render/geometry/shells.h"
#include "render/gl/pass.h"
#include "render/gl/resources.h"

namespace kiln {
namespace {

// Locations in shaders/bake.vert.
enum Attribute { kPosition, kNormal, kTangent, kColor, kFirstUv, kShell = kFirstUv + int{kMapCount} };

constexpr size_t kCrossingsHeader = 2 * sizeof(uint32_t);
// Of the depth range. Faces this close are taken to touch.
constexpr float kTouching = 1e-4F;

// The shader features that a part needs in the front pass or, without `surface`, in the depth-only back pass.
std::vector<std::string> Features(const Part& part, const Material& material, bool surface) {
  constexpr std::array<const char*, kMapCount> kMapFeatures = {"BASE_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP",
                                                               "EMISSIVE_MAP", "SPECULAR_MAP"};
  std::vector<std::string> features;
  if (!surface && !material.Cutoff()) return features;
  if (surface) features.emplace_back("SURFACE");
  if (surface && material.unlit) features.emplace_back("UNLIT");
  if (material.Cutoff()) features.emplace_back("CUT_OUT");
  if (!part.colors.empty()) features.emplace_back("VERTEX_COLORS");
  for (int slot = 0; slot < kMapCount; ++slot) {
    if (material.maps[slot].image && (surface || slot == kBaseMap)) features.emplace_back(kMapFeatures[slot]);
  }
  return features;
}

TextureUse UseOf(const Material& material, int slot) {
  if (slot == kBaseMap && material.Cutoff()) return TextureUse::kCutOut;
  return slot == kBaseMap || slot == kEmissiveMap ? TextureUse::kColor : TextureUse::kData;
}

template <typename T>
void ReadBack(const gl::Texture& texture, glm::ivec2 size, GLenum format, GLenum type, std::vector<T>& out) {
  out.resize(static_cast<size_t>(size.x) * size.y);
  glGetTextureSubImage(texture.id(), 0, 0, 0, 0, size.x, size.y, 1, format, type,
                       static_cast<GLsizei>(out.size() * sizeof(T)), out.data());
}

}  // namespace

absl::StatusOr<SubsampleRenderer> SubsampleRenderer::Create(gl::Device& device, const Surface& surface,
                                                            float emissive_scale, glm::ivec2 capacity,
                                                            bool peel) {
  SubsampleRenderer renderer;
  renderer.emissive_scale_ = emissive_scale;
  renderer.colors_.emplace_back("bake surface", GL_RGBA32UI, capacity.x, capacity.y);
  if (emissive_scale > 0) renderer.colors_.emplace_back("bake emission", GL_RGBA16, capacity.x, capacity.y);
  renderer.front_depth_ = gl::Texture("bake front depth", GL_DEPTH_COMPONENT32F, capacity.x, capacity.y);
  renderer.back_depth_ = gl::Texture("bake back depth", GL_DEPTH_COMPONENT32F, capacity.x, capacity.y);
  renderer.front_ = gl::Framebuffer("bake front", renderer.colors_, renderer.front_depth_);
  renderer.back_ = gl::Framebuffer("bake back", {}, renderer.back_depth_);
  const Shells shells = peel ? FindShells(surface) : Shells();
  for (const Part& part : surface.parts) {
    KILN_ASSIGN_OR_RETURN(Batch batch,
                          renderer.Upload(device.resources(), part, surface.materials[part.material], peel));
    if (peel) {
      const std::vector<uint32_t>& numbers = shells.of_vertex[renderer.batches_.size()];
      batch.vertices.SetAttribute(kShell, std::vector<glm::vec1>(numbers.begin(), numbers.end()));
    }
    renderer.batches_.push_back(std::move(batch));
  }
  if (peel) {
    renderer.closed_shells_ = shells.closed;
    renderer.crossing_capacity_ = std::max(4 * capacity.x * capacity.y, 1 << 16);
    const size_t bytes = kCrossingsHeader + renderer.crossing_capacity_ * sizeof(Crossing);
    renderer.crossing_buffer_.emplace("crossings", bytes);
    renderer.crossing_copy_.emplace("crossings to read", bytes, gl::Buffer::kForReading);
  }
  return renderer;
}

absl::StatusOr<SubsampleRenderer::Batch> SubsampleRenderer::Upload(gl::Resources& resources, const Part& part,
                                                                   const Material& material,
                                                                   bool peel) const {
  Batch batch{&material, gl::VertexArray("model part", part.indices)};
  KILN_ASSIGN_OR_RETURN(batch.front, resources.GetProgram("bake", Features(part, material, true), front_));
  std::vector<std::string> back_features = Features(part, material, false);
  if (peel) back_features.emplace_back("CROSSINGS");
  KILN_ASSIGN_OR_RETURN(batch.back, resources.GetProgram("bake", back_features));
  batch.vertices.SetAttribute(kPosition, part.positions);
  batch.vertices.SetAttribute(kNormal, part.normals);
  batch.vertices.SetAttribute(kTangent, part.tangents);
  batch.vertices.SetAttribute(kColor, part.colors);
  for (int slot = 0; slot < kMapCount; ++slot) {
    const TextureMap& map = material.maps[slot];
    if (!map.image) continue;
    batch.vertices.SetAttribute(kFirstUv + slot, part.uvs[slot]);
    batch.textures[slot] = resources.GetTexture(map.image, UseOf(material, slot)).id();
    batch.samplers[slot] = resources.GetSampler(map.sampling).id();
  }
  return batch;
}

void SubsampleRenderer::Draw(const Batch& batch, const gl::Program& program, const View& view) const {
  const Material& material = *batch.material;
  const glm::vec3 emission =
      emissive_scale_ > 0 ? material.emissive * (material.emissive_strength / emissive_scale_) : glm::vec3(0);
  glUseProgram(program.id());
  glUniformMatrix4fv(program.Find("model_to_clip"), 1, GL_FALSE, &view.model_to_clip[0][0]);
  glUniformMatrix3fv(program.Find("model_to_game"), 1, GL_FALSE, &view.model_to_game[0][0]);
  program.Set("towards_viewer", view.towards_viewer);
  program.Set("base_color", material.base_color);
  program.Set("vanishes", material.vanishes ? 1.0F : 0.0F);
  program.Set("metal_rough_specular", glm::vec3(material.metallic, material.roughness, material.specular));
  program.Set("emission", emission);
  program.Set("normal_scale", material.normal_scale);
  program.Set("alpha_cutoff", material.Cutoff().value_or(0));
  glBindTextures(0, kMapCount, batch.textures.data());
  glBindSamplers(0, kMapCount, batch.samplers.data());
  batch.vertices.Draw();
}

void SubsampleRenderer::DrawAll(const gl::Program* Batch::*program, unsigned depth_test, unsigned culled_side,
                                const View& view) const {
  glDepthFunc(depth_test);
  culled_side == GL_NONE ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
  if (culled_side != GL_NONE) glCullFace(culled_side);
  for (const Batch& batch : batches_) Draw(batch, *(batch.*program), view);
}

// Every fragment is listed in one drawing, since peeling layer by layer loses faces that coincide.
void SubsampleRenderer::Peel(const View& view, const Rect& area, Subsamples& out) {
  const GLuint buffer = crossing_buffer_->id();
  std::array<uint32_t, 2> header = {0, static_cast<uint32_t>(out.window.width * out.factor)};
  glNamedBufferSubData(buffer, 0, kCrossingsHeader, header.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, area.y, area.width, area.height);
  DrawAll(&Batch::back, GL_ALWAYS, GL_NONE, view);
  glDisable(GL_SCISSOR_TEST);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  // Reading the buffer itself would move it out of a GPU's memory.
  const auto read = [&](GLintptr offset, size_t bytes, void* to) {
    glCopyNamedBufferSubData(buffer, crossing_copy_->id(), offset, 0, static_cast<GLsizeiptr>(bytes));
    glGetNamedBufferSubData(crossing_copy_->id(), 0, static_cast<GLsizeiptr>(bytes), to);
  };
  read(0, kCrossingsHeader, header.data());
  if (header[0] <= crossing_capacity_) {
    crossings_.resize(header[0]);
    read(kCrossingsHeader, header[0] * sizeof(Crossing), crossings_.data());
    PeelFirstSolids(crossings_, closed_shells_, kTouching, out.back);
  } else if (area.height > 1) {
    Peel(view, {area.x, area.y, area.width, area.height / 2}, out);
    Peel(view, {area.x, area.y + area.height / 2, area.width, area.height - area.height / 2}, out);
  } else if (area.width > 1) {
    Peel(view, {area.x, area.y, area.width / 2, 1}, out);
    Peel(view, {area.x + area.width / 2, area.y, area.width - area.width / 2, 1}, out);
  }
}

void SubsampleRenderer::Render(const View& view, Subsamples& out) {
  const glm::ivec2 size = glm::ivec2(out.window.width, out.window.height) * out.factor;
  // Faces that look at the viewer go first, so that most others fail the depth test unshaded. Among coplanar
  // faces the last of those wins, as a decal expects.
  // Colours need no clearing: depth tells which of them were written.
  gl::BeginIntegerPass(front_, size, front_depth_);
  DrawAll(&Batch::front, GL_GEQUAL, GL_BACK, view);
  DrawAll(&Batch::front, GL_GREATER, GL_FRONT, view);
  gl::BeginPass(back_, size, /*empty_depth=*/1);
  if (crossing_buffer_) {
    out.back.assign(static_cast<size_t>(size.x) * size.y, 1);
    Peel(view, {0, 0, size.x, size.y}, out);
  } else {
    DrawAll(&Batch::back, GL_LESS, GL_NONE, view);
  }

  ReadBack(front_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.front);
  ReadBack(colors_[0], size, GL_RGBA_INTEGER, GL_UNSIGNED_INT, out.surface);
  if (colors_.size() > 1) ReadBack(colors_[1], size, GL_RGBA, GL_UNSIGNED_SHORT, out.emission);
  if (!crossing_buffer_) ReadBack(back_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.back);
}

}  // namespace kiln
