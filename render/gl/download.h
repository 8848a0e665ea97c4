#pragma once

#include <glm/vec4.hpp>

#include <optional>

#include "base/non_copyable.h"
#include "render/gl/objects.h"

namespace kiln::gl {

// Reads a texture back through a fenced buffer while drawing goes on. It can be reused at the same size.
class Download : NonCopyable {
 public:
  ~Download();

  void Start(const Texture& texture);
  bool has_8_bits() const { return has_8_bits_; }
  // Waits for the texels as they were at Start. They are Rgba if it has 8 bits, and otherwise glm::vec4.
  template <typename Texel = glm::vec4>
  Grid<Texel> Finish() {
    Grid<Texel> texels(size_);
    CopyTo(std::as_writable_bytes(std::span(texels.cells)));
    return texels;
  }

 private:
  void CopyTo(std::span<std::byte> texels);

  std::optional<Buffer> buffer_;
  glm::ivec2 size_{0};
  bool has_8_bits_ = false;
  void* fence_ = nullptr;
};

}  // namespace kiln::gl
