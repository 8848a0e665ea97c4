#pragma once

#include <glm/vec4.hpp>

#include <memory>
#include <optional>
#include <string>

#include "base/non_copyable.h"
#include "base/status.h"
#include "formats/picture/presentation.h"
#include "image/image.h"

namespace kiln {

struct FrameTime {
  // When the frame starts, if the file says.
  std::optional<double> start_ms;
  // How long it stays, in an animated picture, whose frames each have their own delay. Otherwise 0.
  double delay_ms = 0;
};

// Decodes untrusted MP4, WebM or GIF a frame at a time. An error's message completes "the video ...".
class VideoReader : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<VideoReader>> Open(std::string bytes);
  virtual ~VideoReader() = default;

  // Returns the next frame at its full bit depth, with white as 1, or an empty grid after the last.
  virtual absl::StatusOr<Grid<glm::vec4>> Next() = 0;
  // Returns 0 if the video has no constant rate.
  virtual double fps() const = 0;
  // These describe the latest frame. The checksum of what is undecoded is whole only after the last.
  virtual const FrameTime& time() const = 0;
  virtual const Presentation& presentation() const = 0;
};

}  // namespace kiln
