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

  void Start(const Texture& texture, bool as_levels = false);
  // Waits for the texels as they were at the start. They are Rgba if `as_levels` was set, or else glm::vec4.
  template <typename Texel = glm::vec4>
  Grid<Texel> Finish() {
    Grid<Texel> texels(size_.x, size_.y);
    CopyTo(std::as_writable_bytes(std::span(texels.cells)));
    return texels;
  }

 private:
  void CopyTo(std::span<std::byte> texels);

  std::optional<Buffer> buffer_;
  glm::ivec2 size_{0};
  void* fence_ = nullptr;
};

}  // namespace kiln::gl
