#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/status.h"
#include "formats/limits.h"

namespace kiln {

// Returns the error for a picture that does not decode. Its message completes "the picture ...", and has only
// the first line of `reason`, which may be a library's.
inline absl::Status DamagedPicture(std::string_view reason) {
  return absl::InvalidArgumentError(
      fmt::format("is damaged ({}); save it again", reason.substr(0, reason.find('\n'))));
}

// Refuses a size that is empty or over the limit. `verb` comes before the size in the message.
inline absl::Status CheckPictureSize(int64_t width, int64_t height, std::string_view verb = "is") {
  if (width < 1 || height < 1) return DamagedPicture("it has no size");
  if (std::max(width, height) <= limits::kPictureSide && width * height <= limits::kPictureTexels)
    return absl::OkStatus();
  return absl::OutOfRangeError(
      fmt::format("{} {}x{}, and the limit is {} a side and {} texels in all; make it smaller", verb, width,
                  height, limits::kPictureSide, limits::kPictureTexels));
}

}  // namespace kiln
