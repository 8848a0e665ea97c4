#pragma once

#include <glm/vec2.hpp>

#include <functional>

#include "base/non_copyable.h"
#include "base/status.h"
#include "render/stage/frame.h"

namespace kiln {

namespace gl {
class Device;
class Texture;
}  // namespace gl

// What every movie is told of its recording.
struct Screen {
  Rect area() const { return {0, 0, size.x, size.y}; }

  // In texels.
  glm::ivec2 size{640, 360};
  double fps = 30;
  // If not, the background is the movie's to fill.
  bool transparent = false;
};

// Something that moves, drawn with OpenGL. It may not outlive its device.
class Movie : NonCopyable {
 public:
  virtual ~Movie() = default;

  // Frames may be asked for in any order, and each depends on its number alone. The texture holds a Frame's
  // texels, from the top row down, until the next call.
  virtual const gl::Texture& Draw(int frame) = 0;
  // These two are as in Frame.
  virtual bool is_data() const { return false; }
  virtual std::vector<Caption> captions() const { return {}; }
  // If so, the texture instead holds 8-bit sRGB, premultiplied, and there are no captions.
  virtual bool is_developed() const { return false; }
};

using FrameSink = std::function<absl::Status(Frame)>;

// Passes `count` frames to `sink`, in order, and stops at its first error. Each is read back while the next
// is being drawn.
absl::Status Film(gl::Device& device, Movie& movie, int first, int count, const FrameSink& sink);

}  // namespace kiln
