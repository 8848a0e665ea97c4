#pragma once

#include <glm/vec2.hpp>

#include <functional>

#include "base/non_copyable.h"
#include "base/status.h"
#include "render/core/frame.h"

namespace kiln {

namespace gl {
class Device;
class Texture;
}  // namespace gl

// The size, rate and background of the recording that a movie is drawn for.
struct Screen {
  Rect area() const { return {0, 0, size.x, size.y}; }

  // The size is in texels, before any zoom.
  glm::ivec2 size{640, 360};
  double fps = 30;
  // Whether the background is left clear. Otherwise the movie fills it.
  bool transparent = false;
};

// Something that moves, drawn with OpenGL. It may not outlive its device.
class Movie : NonCopyable {
 public:
  virtual ~Movie() = default;

  // Draws a frame. Frames may be asked for in any order, and each depends on its number alone. The texture
  // holds a Frame's texels, from the top row down, until the next call. A texture of 8 bits instead holds the
  // finished picture in premultiplied sRGB, and gets no captions.
  virtual const gl::Texture& Draw(int frame) = 0;
  // These three give the members of Frame that have the same names.
  virtual bool is_data() const { return false; }
  virtual std::vector<Caption> captions() const { return {}; }
  virtual std::vector<Rgba> palette() const { return {}; }
};

using FrameSink = std::function<absl::Status(Frame)>;

// Passes `count` frames to `sink` in order, until it fails. Each is read back while the next is being drawn.
absl::Status RenderFrames(gl::Device& device, Movie& movie, int first, int count, const FrameSink& sink);

}  // namespace kiln
