#pragma once

#include <memory>
#include <string>

#include "base/non_copyable.h"
#include "base/status.h"
#include "render/image.h"

namespace kiln {

// Decodes MP4, WebM or GIF a frame at a time. The bytes are not trusted, and an error's message completes
// "the video ...".
class VideoReader : NonCopyable {
 public:
  static absl::StatusOr<std::unique_ptr<VideoReader>> Open(std::string bytes);
  virtual ~VideoReader() = default;

  // Empty after the last.
  virtual absl::StatusOr<Image> Next() = 0;
  // 0 if it has no one rate.
  virtual double fps() const = 0;
  // How long the latest frame stays, in a GIF, whose frames each have their own time. Otherwise 0.
  virtual int delay_ms() const = 0;
};

}  // namespace kiln
