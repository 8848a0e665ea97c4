// A part of a recording, kept without loss until it is encoded. Each frame is its length in four bytes, and
// then Zstandard of its developed texels, each XORed with the frame before. Only one build ever reads one.
#pragma once

#include <functional>

#include "jobs/kit/recording/encoder.h"

namespace kiln {

// What a part hands over: its frames, and the name of the recording's folder.
inline constexpr const char* kPartFramesFile = "frames";
inline constexpr const char* kPartFolderFile = "folder";

// The arguments must outlive the encoder.
absl::StatusOr<std::unique_ptr<Encoder>> NewPartEncoder(const RecordingSettings& settings,
                                                        OutputTree& outputs);

absl::Status ReadPart(const Descriptor& file, const RecordingSettings& settings,
                      const std::function<absl::Status(Image)>& sink);

}  // namespace kiln
