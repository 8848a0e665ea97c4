#include "render/gl/download.h"

#include <glad/gl.h>

namespace kiln::gl {

Download::~Download() { glDeleteSync(static_cast<GLsync>(fence_)); }

void Download::Start(const Texture& texture) {
  size_ = texture.size();
  const size_t bytes = sizeof(glm::vec4) * size_.x * size_.y;
  if (!buffer_) buffer_.emplace("download", bytes, Buffer::kForReading);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_->id());
  glGetTextureImage(texture.id(), 0, GL_RGBA, GL_FLOAT, static_cast<GLsizei>(bytes), nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glDeleteSync(static_cast<GLsync>(fence_));
  fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
}

Grid<glm::vec4> Download::Finish() {
  // A lost context ends the wait too.
  glClientWaitSync(static_cast<GLsync>(fence_), 0, GL_TIMEOUT_IGNORED);
  Grid<glm::vec4> texels(size_.x, size_.y);
  glGetNamedBufferSubData(buffer_->id(), 0, static_cast<GLsizeiptr>(texels.cells.size() * sizeof(glm::vec4)),
                          texels.cells.data());
  return texels;
}

}  // namespace kiln::gl
