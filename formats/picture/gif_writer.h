#pragma once

#include <memory>

#include "base/files.h"
#include "formats/picture/frame_writer.h"

namespace kiln {

// Starts a GIF that loops for ever, with a palette for each frame. `file` must outlive the writer.
absl::StatusOr<std::unique_ptr<FrameWriter>> NewGifWriter(const FrameFormat& format, PendingFile& file);

}  // namespace kiln
