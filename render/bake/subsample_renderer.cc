#include "render/bake/subsample_renderer.h"

#include <glad/gl.h>
#include <glm/ext/vector_float1.hpp>

#include <algorithm>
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

// The shader features that a part needs in any pass. Without `surface`, only those that decide what is there.
std::vector<std::string> Features(const Part& part, const Material& material, const Glazing& glazing,
                                  bool surface) {
  constexpr std::array<const char*, kMapCount> kMapFeatures = {
      "BASE_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP", "EMISSIVE_MAP", "SPECULAR_MAP", "TRANSMISSION_MAP"};
  std::vector<std::string> features;
  if (!surface && !glazing.cutoff && !glazing.has_glass) return features;
  if (surface) features.emplace_back("SURFACE");
  if (surface && material.unlit) features.emplace_back("UNLIT");
  if (glazing.cutoff) features.emplace_back("CUT_OUT");
  if (glazing.has_glass) features.emplace_back("GLAZED");
  if (!part.colors.empty()) features.emplace_back("VERTEX_COLORS");
  for (int slot = 0; slot < kMapCount; ++slot) {
    const bool is_read = surface || glazing.has_glass || slot == kBaseMap;
    if (material.maps[slot].image && is_read) features.emplace_back(kMapFeatures[slot]);
  }
  return features;
}

std::vector<std::string> WithFeature(std::vector<std::string> features, const char* feature) {
  features.emplace_back(feature);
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
  const std::vector<Glazing> glazings = FindGlazing(surface);
  if (std::ranges::any_of(glazings, &Glazing::has_glass)) {
    const gl::Texture& colors =
        renderer.filter_colors_.emplace("bake filter", GL_RGBA16, capacity.x, capacity.y);
    renderer.filter_ = gl::Framebuffer("bake filter", {&colors, 1}, renderer.front_depth_);
  }
  const Shells shells = peel ? FindShells(surface) : Shells();
  for (size_t i = 0; i < surface.parts.size(); ++i) {
    const Part& part = surface.parts[i];
    const Material& material = surface.materials[part.material];
    KILN_ASSIGN_OR_RETURN(Batch batch,
                          renderer.Upload(device.resources(), part, material, glazings[i], peel));
    if (peel) {
      const std::vector<uint32_t>& numbers = shells.of_vertex[i];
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
                                                                   const Glazing& glazing, bool peel) const {
  Batch batch{&material, glazing, gl::VertexArray("model part", part.indices)};
  KILN_ASSIGN_OR_RETURN(batch.front,
                        resources.GetProgram("bake", Features(part, material, glazing, true), front_));
  const std::vector<std::string> shape = Features(part, material, glazing, false);
  if (!material.culls_back_faces) {
    KILN_ASSIGN_OR_RETURN(batch.back,
                          resources.GetProgram("bake", peel ? WithFeature(shape, "CROSSINGS") : shape));
  }
  if (glazing.has_glass) {
    KILN_ASSIGN_OR_RETURN(batch.filter, resources.GetProgram("bake", WithFeature(shape, "FILTER"), filter_));
  }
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

void SubsampleRenderer::Draw(const Batch& batch, const gl::Program& program, const View& view,
                             Layer layer) const {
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
  program.Set("alpha_cutoff", batch.glazing.cutoff.value_or(0));
  if (batch.glazing.has_glass) {
    program.Set("draws_glass", layer == Layer::kGlass ? 1 : 0);
    program.Set("glass_by_alpha", batch.glazing.by_alpha ? 1 : 0);
    program.Set("glass_opacity", kGlassOpacity);
    program.Set("transmission", material.transmission);
  }
  glBindTextures(0, kMapCount, batch.textures.data());
  glBindSamplers(0, kMapCount, batch.samplers.data());
  batch.vertices.Draw();
}

void SubsampleRenderer::DrawAll(const gl::Program* Batch::*program, unsigned depth_test, unsigned culled_side,
                                const View& view, Layer layer) const {
  glDepthFunc(depth_test);
  culled_side == GL_NONE ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
  if (culled_side != GL_NONE) glCullFace(culled_side);
  for (const Batch& batch : batches_) {
    const bool is_in_layer = layer == Layer::kSolid || batch.glazing.has_glass;
    const bool is_culled = culled_side == GL_FRONT && batch.material->culls_back_faces;
    if (is_in_layer && !is_culled && batch.*program != nullptr) Draw(batch, *(batch.*program), view, layer);
  }
}

// Every fragment is listed in one drawing, since peeling layer by layer loses faces that coincide.
void SubsampleRenderer::Peel(const View& view, Layer layer, const Rect& area, Subsamples& out) {
  const GLuint buffer = crossing_buffer_->id();
  std::array<uint32_t, 2> header = {0, static_cast<uint32_t>(out.window.width * out.factor)};
  glNamedBufferSubData(buffer, 0, kCrossingsHeader, header.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, area.y, area.width, area.height);
  DrawAll(&Batch::back, GL_ALWAYS, GL_NONE, view, layer);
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
    Peel(view, layer, {area.x, area.y, area.width, area.height / 2}, out);
    Peel(view, layer, {area.x, area.y + area.height / 2, area.width, area.height - area.height / 2}, out);
  } else if (area.width > 1) {
    Peel(view, layer, {area.x, area.y, area.width / 2, 1}, out);
    Peel(view, layer, {area.x + area.width / 2, area.y, area.width - area.width / 2, 1}, out);
  }
}

void SubsampleRenderer::RenderLayer(const View& view, Layer layer, Subsamples& out) {
  const glm::ivec2 size = glm::ivec2(out.window.width, out.window.height) * out.factor;
  // Faces that look at the viewer go first, so that most others fail the depth test unshaded. Among coplanar
  // faces the last of those wins, as a decal expects.
  // Colours need no clearing: depth tells which of them were written.
  gl::BeginIntegerPass(front_, size, front_depth_);
  DrawAll(&Batch::front, GL_GEQUAL, GL_BACK, view, layer);
  DrawAll(&Batch::front, GL_GREATER, GL_FRONT, view, layer);
  gl::BeginPass(back_, size, /*empty_depth=*/1);
  if (crossing_buffer_) {
    out.back.assign(static_cast<size_t>(size.x) * size.y, 1);
    Peel(view, layer, {0, 0, size.x, size.y}, out);
  } else {
    DrawAll(&Batch::back, GL_LESS, GL_NONE, view, layer);
  }

  ReadBack(front_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.front);
  ReadBack(colors_[0], size, GL_RGBA_INTEGER, GL_UNSIGNED_INT, out.surface);
  if (colors_.size() > 1) ReadBack(colors_[1], size, GL_RGBA, GL_UNSIGNED_SHORT, out.emission);
  if (!crossing_buffer_) ReadBack(back_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.back);
}

// Keeping the least of each channel needs no sorting, and counts the two faces of a pane once.
void SubsampleRenderer::RenderFilters(const View& view, glm::ivec2 size) {
  constexpr glm::vec4 kClear(1);
  gl::BeginPass(filter_, size);
  glClearNamedFramebufferfv(filter_.id(), GL_COLOR, 0, &kClear.x);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendEquation(GL_MIN);
  DrawAll(&Batch::filter, GL_GREATER, GL_NONE, view, Layer::kGlass);
  glBlendEquation(GL_FUNC_ADD);
  glDepthMask(GL_TRUE);
  ReadBack(*filter_colors_, size, GL_RGBA, GL_UNSIGNED_SHORT, filters_);
}

void SubsampleRenderer::Render(const View& view, Subsamples& out) {
  RenderLayer(view, Layer::kSolid, out);
  if (!filter_colors_) return;
  RenderFilters(view, glm::ivec2(out.window.width, out.window.height) * out.factor);
  glass_.window = out.window;
  glass_.factor = out.factor;
  RenderLayer(view, Layer::kGlass, glass_);
  OverlayGlass(glass_, filters_, out);
}

}  // namespace kiln
