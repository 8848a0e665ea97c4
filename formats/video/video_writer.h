#pragma once

#include <memory>

#include "base/files.h"
#include "formats/picture/frame_writer.h"

namespace kiln {

// These are in the order of v1::Recording::Quality, which describes them.
enum class VideoQuality { kStandard, kDraft, kHigh, k444, kLossless };

// Each starts a video: H.264 in MP4, or VP9 in WebM. Only WebM can be transparent, and only below k444.
// `file` must outlive the writer.
absl::StatusOr<std::unique_ptr<FrameWriter>> NewMp4Writer(const FrameFormat& format, VideoQuality quality,
                                                          PendingFile& file);
absl::StatusOr<std::unique_ptr<FrameWriter>> NewWebmWriter(const FrameFormat& format, VideoQuality quality,
                                                           PendingFile& file);

}  // namespace kiln
