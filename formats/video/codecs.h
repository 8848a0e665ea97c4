#pragma once

#include <string>
#include <vector>

#include "base/status.h"

namespace kiln {

// Returns the versions of the picture and video libraries, which are part of a result's fingerprint.
std::string CodecVersions();

// Returns the video encoders that really open here. Being listed is not enough: h264_nvenc always is.
absl::StatusOr<std::vector<std::string>> WorkingEncoders();

}  // namespace kiln
