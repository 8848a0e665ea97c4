#include "render/bake/subsample_renderer.h"

#include <glad/gl.h>

#include <string>

#include "render/gl/resources.h"

namespace kiln {
namespace {

// Locations in shaders/bake.vert.
enum Attribute { kPosition, kNormal, kTangent, kColor, kFirstUv };

// The shader features that a part needs in the front pass or, without `surface`, in the depth-only back pass.
std::vector<std::string> Features(const Part& part, const Material& material, bool surface) {
  constexpr std::array<const char*, kMapCount> kMapFeatures = {"BASE_MAP", "METAL_ROUGH_MAP", "NORMAL_MAP",
                                                               "EMISSIVE_MAP", "SPECULAR_MAP"};
  std::vector<std::string> features;
  if (!surface && !material.alpha_cutoff) return features;
  if (surface) features.emplace_back("SURFACE");
  if (surface && material.unlit) features.emplace_back("UNLIT");
  if (material.alpha_cutoff) features.emplace_back("CUT_OUT");
  if (!part.colors.empty()) features.emplace_back("VERTEX_COLORS");
  for (int slot = 0; slot < kMapCount; ++slot) {
    if (material.maps[slot].image && (surface || slot == kBaseMap)) features.emplace_back(kMapFeatures[slot]);
  }
  return features;
}

TextureUse UseOf(const Material& material, int slot) {
  if (slot == kBaseMap && material.alpha_cutoff) return TextureUse::kCutOut;
  return slot == kBaseMap || slot == kEmissiveMap ? TextureUse::kColor : TextureUse::kData;
}

void BeginPass(const gl::Framebuffer& target, glm::ivec2 size, float empty_depth) {
  glBindFramebuffer(GL_FRAMEBUFFER, target.id());
  glViewport(0, 0, size.x, size.y);
  // Rows run down the picture, which reverses the winding on screen.
  glFrontFace(GL_CW);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDisable(GL_DITHER);
  glEnable(GL_DEPTH_TEST);
  // Colours need no clearing: depth tells which of them were written.
  glClearNamedFramebufferfv(target.id(), GL_DEPTH, 0, &empty_depth);
}

template <typename T>
void ReadBack(const gl::Texture& texture, glm::ivec2 size, GLenum format, GLenum type, std::vector<T>& out) {
  out.resize(static_cast<size_t>(size.x) * size.y);
  glGetTextureSubImage(texture.id(), 0, 0, 0, 0, size.x, size.y, 1, format, type,
                       static_cast<GLsizei>(out.size() * sizeof(T)), out.data());
}

}  // namespace

absl::StatusOr<SubsampleRenderer> SubsampleRenderer::Create(gl::Device& device, const Surface& surface,
                                                            float emissive_scale, glm::ivec2 capacity) {
  SubsampleRenderer renderer;
  renderer.emissive_scale_ = emissive_scale;
  for (const Part& part : surface.parts) {
    KILN_ASSIGN_OR_RETURN(Batch batch, Upload(device.resources(), part, surface.materials[part.material]));
    renderer.batches_.push_back(std::move(batch));
  }
  renderer.colors_.emplace_back("bake surface", GL_RGBA32UI, capacity.x, capacity.y);
  if (emissive_scale > 0) renderer.colors_.emplace_back("bake emission", GL_RGBA16, capacity.x, capacity.y);
  renderer.front_depth_ = gl::Texture("bake front depth", GL_DEPTH_COMPONENT32F, capacity.x, capacity.y);
  renderer.back_depth_ = gl::Texture("bake back depth", GL_DEPTH_COMPONENT32F, capacity.x, capacity.y);
  renderer.front_ = gl::Framebuffer("bake front", renderer.colors_, renderer.front_depth_);
  renderer.back_ = gl::Framebuffer("bake back", {}, renderer.back_depth_);
  return renderer;
}

absl::StatusOr<SubsampleRenderer::Batch> SubsampleRenderer::Upload(gl::Resources& resources, const Part& part,
                                                                   const Material& material) {
  Batch batch{&material, gl::VertexArray("model part", part.indices)};
  KILN_ASSIGN_OR_RETURN(batch.front, resources.GetProgram("bake", Features(part, material, true)));
  KILN_ASSIGN_OR_RETURN(batch.back, resources.GetProgram("bake", Features(part, material, false)));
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
  glUniform3fv(program.Find("towards_viewer"), 1, &view.towards_viewer[0]);
  glUniform4fv(program.Find("base_color"), 1, &material.base_color[0]);
  glUniform3f(program.Find("metal_rough_specular"), material.metallic, material.roughness, material.specular);
  glUniform3fv(program.Find("emission"), 1, &emission[0]);
  glUniform1f(program.Find("normal_scale"), material.normal_scale);
  glUniform1f(program.Find("alpha_cutoff"), material.alpha_cutoff.value_or(0));
  glBindTextures(0, kMapCount, batch.textures.data());
  glBindSamplers(0, kMapCount, batch.samplers.data());
  batch.vertices.Draw();
}

void SubsampleRenderer::Render(const View& view, Subsamples& out) const {
  const glm::ivec2 size = glm::ivec2(out.window.width, out.window.height) * out.factor;
  const auto draw = [&](const gl::Program* Batch::*program, GLenum depth_test, GLenum culled_side) {
    glDepthFunc(depth_test);
    culled_side == GL_NONE ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
    if (culled_side != GL_NONE) glCullFace(culled_side);
    for (const Batch& batch : batches_) Draw(batch, *(batch.*program), view);
  };
  // Faces that look at the viewer go first, so that most others fail the depth test unshaded. Among coplanar
  // faces the last of those wins, as a decal expects.
  BeginPass(front_, size, /*empty_depth=*/0);
  draw(&Batch::front, GL_GEQUAL, GL_BACK);
  draw(&Batch::front, GL_GREATER, GL_FRONT);
  BeginPass(back_, size, /*empty_depth=*/1);
  draw(&Batch::back, GL_LESS, GL_NONE);

  ReadBack(front_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.front);
  ReadBack(colors_[0], size, GL_RGBA_INTEGER, GL_UNSIGNED_INT, out.surface);
  if (colors_.size() > 1) ReadBack(colors_[1], size, GL_RGBA, GL_UNSIGNED_SHORT, out.emission);
  ReadBack(back_depth_, size, GL_DEPTH_COMPONENT, GL_FLOAT, out.back);
}

}  // namespace kiln
