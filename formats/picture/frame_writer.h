#pragma once

#include <glm/vec2.hpp>

#include "base/non_copyable.h"
#include "base/status.h"
#include "image/image.h"

namespace kiln {

// Describes the frames that a FrameWriter will be given.
struct FrameFormat {
  // The size of each frame in texels. The file shows a texel as `zoom` by `zoom` pixels.
  glm::ivec2 size{1};
  int zoom = 1;
  double fps = 30;
  // Whether the file keeps the frames' alpha.
  bool transparent = false;
};

// Writes a moving picture to a file, a frame at a time. The file is complete only after Finish.
class FrameWriter : NonCopyable {
 public:
  virtual ~FrameWriter() = default;

  virtual absl::Status Add(Image frame) = 0;
  virtual absl::Status Finish() = 0;
};

}  // namespace kiln
