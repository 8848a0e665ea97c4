#pragma once

#include <memory>

#include "base/files.h"
#include "formats/picture/frame_writer.h"

namespace kiln {

// These are in the order of v1::Recording::Quality, which describes them.
enum class VideoQuality { kStandard, kDraft, kHigh, k444, kLossless };

// MP4 holds H.264, and WebM VP9. Only WebM below k444 can be transparent.
enum class VideoContainer { kMp4, kWebm };

// `file` must outlive the writer.
absl::StatusOr<std::unique_ptr<FrameWriter>> NewVideoWriter(VideoContainer container,
                                                            const FrameFormat& format, VideoQuality quality,
                                                            PendingFile& file);

}  // namespace kiln
