#include "render/gl/pass.h"

#include <glad/gl.h>

#include <array>

namespace kiln::gl {
namespace {

constexpr int kTextureUnits = 16;

// These tables are in the order of DepthTest and Blend.
constexpr std::array<GLenum, 5> kDepthFunctions = {GL_ALWAYS, GL_GEQUAL, GL_GREATER, GL_LESS, GL_ALWAYS};
// Each row has the source's and the target's factors for colour, and then for alpha.
constexpr std::array<std::array<GLenum, 4>, 6> kBlendFactors = {{
    {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
    {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
    {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
    {GL_DST_ALPHA, GL_ONE, GL_ZERO, GL_ONE},
    {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
}};

void Enable(GLenum feature, bool enabled) { enabled ? glEnable(feature) : glDisable(feature); }

void ApplyState(const Pipeline& pipeline) {
  Enable(GL_DEPTH_TEST, pipeline.depth_test != DepthTest::kOff);
  glDepthFunc(kDepthFunctions[static_cast<int>(pipeline.depth_test)]);
  glDepthMask(pipeline.writes_depth);
  glColorMask(pipeline.writes_color, pipeline.writes_color, pipeline.writes_color, pipeline.writes_color);
  Enable(GL_CULL_FACE, pipeline.cull != Cull::kNone);
  glCullFace(pipeline.cull == Cull::kFront ? GL_FRONT : GL_BACK);
  Enable(GL_BLEND, pipeline.blend != Blend::kReplace);
  glBlendEquation(pipeline.blend == Blend::kMinimum ? GL_MIN : GL_FUNC_ADD);
  const std::array<GLenum, 4>& factors = kBlendFactors[static_cast<int>(pipeline.blend)];
  glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

}  // namespace

ShaderInputs::~ShaderInputs() {
  // NVIDIA would compile this pass's program again for the next target, just to clear it.
  glUseProgram(0);
  glBindTextures(0, kTextureUnits, nullptr);
  glBindSamplers(0, kTextureUnits, nullptr);
}

void ShaderInputs::UseShader(const Shader& shader) {
  const absl::StatusOr<Program>& program = device_.resources().GetProgram(shader);
  device_.Report(program.status());
  program_ = program.ok() ? &*program : nullptr;
  glUseProgram(program.ok() ? program->id() : 0);
}

void ShaderInputs::Bind(std::initializer_list<const Texture*> textures) const {
  glBindSamplers(0, static_cast<GLsizei>(textures.size()), nullptr);
  GLuint unit = 0;
  for (const Texture* texture : textures) glBindTextureUnit(unit++, texture->id());
}

void ShaderInputs::Bind(int unit, const Texture& texture, const Filtering& filtering) const {
  glBindTextureUnit(unit, texture.id());
  glBindSampler(unit, device_.resources().GetSampler(filtering).id());
}

void ShaderInputs::Bind(int binding, const StorageBuffer& buffer) const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.id());
}

Pass::Pass(Device& device, const Targets& targets)
    : ShaderInputs(device),
      framebuffer_(targets.colors, targets.depth),
      size_(targets.size.value_or((targets.colors.empty() ? targets.depth : targets.colors[0])->size())) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size_.x, size_.y);
  // Rows run down the picture, which reverses the winding on screen.
  glFrontFace(GL_CW);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDisable(GL_DITHER);
  Clear(targets);
}

Pass::~Pass() {
  ApplyState({});
  glDisable(GL_SCISSOR_TEST);
}

void Pass::Clear(const Targets& targets) const {
  // NVIDIA warns of any clear through a framebuffer that holds integers, so its textures are zeroed directly.
  const bool has_integers = !targets.colors.empty() && targets.colors[0]->format() == Format::kRgba32Uint;
  for (int i = 0; targets.clear_color && i < std::ssize(targets.colors); ++i) {
    has_integers ? targets.colors[i]->Zero(size_)
                 : glClearNamedFramebufferfv(framebuffer_.id(), GL_COLOR, i, &targets.clear_color->x);
  }
  if (!targets.clear_depth) return;
  has_integers ? targets.depth->Zero(size_)
               : glClearNamedFramebufferfv(framebuffer_.id(), GL_DEPTH, 0, &*targets.clear_depth);
}

void Pass::UsePipeline(const Pipeline& pipeline) {
  ApplyState(pipeline);
  draws_lines_ = pipeline.draws_lines;
  // Build a program on first use, with its target bound, or NVIDIA compiles integer-writing ones twice.
  UseShader(pipeline.shader);
}

void Pass::Scissor(const Rect& area) const {
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, area.y, area.width, area.height);
}

void Pass::Draw(const VertexArray& vertices, int first_index, int index_count) const {
  if (index_count == 0 || !has_program()) return;
  glBindVertexArray(vertices.id());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  const auto* offset = reinterpret_cast<const void*>(sizeof(uint32_t) * first_index);
  glDrawElements(draws_lines_ ? GL_LINES : GL_TRIANGLES, index_count, GL_UNSIGNED_INT, offset);
}

void Pass::Resolve(const Texture& resolved) const {
  const Framebuffer target(std::array{&resolved}, nullptr);
  glBlitNamedFramebuffer(framebuffer_.id(), target.id(), 0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y,
                         GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

ComputePass::ComputePass(Device& device, const std::string& name, std::vector<std::string> defines)
    : ShaderInputs(device) {
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
  UseShader({"", name, std::move(defines)});
}

ComputePass::~ComputePass() {
  glBindImageTextures(0, 1, nullptr);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void ComputePass::Run(glm::ivec2 groups) const {
  if (has_program()) glDispatchCompute(groups.x, groups.y, 1);
}

}  // namespace kiln::gl
