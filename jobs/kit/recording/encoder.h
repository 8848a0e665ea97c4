#pragma once

#include <memory>

#include "base/non_copyable.h"
#include "formats/trees.h"
#include "jobs/kit/recording/settings.h"
#include "render/stage/frame.h"

namespace kiln {

// Turns frames, at texel resolution, into the files of one form. A video or GIF joins the output only once it
// is finished.
class Encoder : NonCopyable {
 public:
  virtual ~Encoder() = default;

  virtual absl::Status Add(const Frame& frame) = 0;
  virtual absl::Status Finish() = 0;
};

// The arguments must outlive the encoder.
absl::StatusOr<std::unique_ptr<Encoder>> NewVideoEncoder(const RecordingSettings& settings,
                                                         OutputTree& outputs);
absl::StatusOr<std::unique_ptr<Encoder>> NewGifEncoder(const RecordingSettings& settings,
                                                       OutputTree& outputs);

}  // namespace kiln
