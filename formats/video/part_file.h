// A part of a recording, kept losslessly until it is encoded. Each frame is its length in four bytes, then
// its texels, XORed with the frame before and packed by Zstandard. Only the build that wrote a part reads it.
#pragma once

#include <functional>
#include <memory>

#include "base/files.h"
#include "formats/picture/frame_writer.h"

namespace kiln {

// `file` must outlive the writer.
std::unique_ptr<FrameWriter> NewPartWriter(glm::ivec2 size, PendingFile& file);

// Passes each frame to `sink`, and stops at the sink's first error.
absl::Status ReadPart(const Descriptor& file, glm::ivec2 size,
                      const std::function<absl::Status(Image)>& sink);

}  // namespace kiln
