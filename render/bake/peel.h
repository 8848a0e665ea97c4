// Finds back heights for --back-mode peel, as the point where each ray leaves its first solid. Shells that
// overlap or touch are one solid, and a sheet has no thickness.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "render/gl/pass.h"

namespace kiln {

// A place where a ray crosses the surface. shaders/crossings.glsl describes it.
struct Crossing {
  uint32_t next;
  // A greater depth is nearer the viewer.
  float depth;
  uint32_t marks;
};
static_assert(sizeof(Crossing) == 12);

// Lists every fragment in one drawing, since peeling layer by layer loses faces that coincide.
class Peeler {
 public:
  // Draws the surface with the CROSSINGS feature of shaders/bake.frag.
  using Drawing = std::function<void(gl::Pass&)>;

  // No drawing may be larger than `target`, which is only there to draw on.
  Peeler(gl::Device& device, const gl::Texture& target);

  // Returns the value of the `shell` attribute for a shell's vertices.
  static float AttributeOf(uint32_t shell, bool is_closed) {
    return static_cast<float>(shell + 1) * (is_closed ? -1.0F : 1.0F);
  }

  // Both give the depths for the top left `size` subsamples, which are 1 where there is no surface.
  void Peel(const Drawing& draw, glm::ivec2 size, std::vector<float>& backs);
  const gl::Texture& PeelOnDevice(const Drawing& draw, glm::ivec2 size);

 private:
  void List(const Drawing& draw, glm::ivec2 size, const Rect& area) const;
  void PeelArea(const Drawing& draw, glm::ivec2 size, const Rect& area, std::vector<float>& backs);

  gl::Device& device_;
  const gl::Texture& target_;
  uint32_t capacity_;
  gl::StorageBuffer crossing_buffer_;
  gl::StorageBuffer first_buffer_;
  gl::Texture backs_;
  std::vector<Crossing> crossings_;
  std::vector<uint32_t> firsts_;
};

}  // namespace kiln
