#include "render/gl/download.h"

#include <glad/gl.h>

namespace kiln::gl {

Download::~Download() { glDeleteSync(static_cast<GLsync>(fence_)); }

void Download::Start(const Texture& texture) {
  has_8_bits_ = texture.format() == Format::kRgba8;
  size_ = texture.size();
  const size_t bytes = (has_8_bits_ ? sizeof(Rgba) : sizeof(glm::vec4)) * size_.x * size_.y;
  if (!buffer_) buffer_.emplace("download", bytes, Buffer::kForReading);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_->id());
  glGetTextureImage(texture.id(), 0, GL_RGBA, has_8_bits_ ? GL_UNSIGNED_BYTE : GL_FLOAT,
                    static_cast<GLsizei>(bytes), nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glDeleteSync(static_cast<GLsync>(fence_));
  fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
}

void Download::CopyTo(std::span<std::byte> texels) {
  // A lost context ends the wait too.
  glClientWaitSync(static_cast<GLsync>(fence_), 0, GL_TIMEOUT_IGNORED);
  glGetNamedBufferSubData(buffer_->id(), 0, std::ssize(texels), texels.data());
}

}  // namespace kiln::gl
