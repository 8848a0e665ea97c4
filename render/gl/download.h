#pragma once

#include <glm/vec4.hpp>

#include <optional>

#include "base/non_copyable.h"
#include "render/gl/objects.h"

namespace kiln::gl {

// Reads a texture back through a fenced buffer, so that drawing can go on meanwhile. It can be used again,
// for textures of the same size.
class Download : NonCopyable {
 public:
  ~Download();

  void Start(const Texture& texture);
  // Waits for the texels as they were at the start.
  Grid<glm::vec4> Finish();

 private:
  std::optional<Buffer> buffer_;
  glm::ivec2 size_{0};
  void* fence_ = nullptr;
};

}  // namespace kiln::gl
