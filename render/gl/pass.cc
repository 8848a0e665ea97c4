#include "render/gl/pass.h"

#include <glad/gl.h>

namespace kiln::gl {

void BeginPass(const Framebuffer& target, glm::ivec2 size, std::optional<float> empty_depth) {
  constexpr int kUnits = 16;
  // NVIDIA would compile the last pass's program again, for this target, just to clear it.
  glUseProgram(0);
  glBindFramebuffer(GL_FRAMEBUFFER, target.id());
  glViewport(0, 0, size.x, size.y);
  // Rows run down the picture, which reverses the winding on screen.
  glFrontFace(GL_CW);
  glCullFace(GL_BACK);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  for (const GLenum feature : {GL_DITHER, GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_DEPTH_TEST}) {
    glDisable(feature);
  }
  glBindSamplers(0, kUnits, nullptr);
  glDepthFunc(GL_GEQUAL);
  if (!empty_depth) return;
  glEnable(GL_DEPTH_TEST);
  glClearNamedFramebufferfv(target.id(), GL_DEPTH, 0, &*empty_depth);
}

void BeginIntegerPass(const Framebuffer& target, glm::ivec2 size, const Texture& depth) {
  glClearTexSubImage(depth.id(), 0, 0, 0, 0, size.x, size.y, 1, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  BeginPass(target, size);
  glEnable(GL_DEPTH_TEST);
}

void BindTextures(std::initializer_list<const Texture*> textures) {
  GLuint unit = 0;
  for (const Texture* texture : textures) glBindTextureUnit(unit++, texture->id());
}

}  // namespace kiln::gl
