#pragma once

#include <fmt/core.h>

#include <string_view>

#include "base/status.h"

namespace kiln {

// Returns the error for a picture that does not decode. Its message completes "the picture ...", and has only
// the first line of `reason`, which may be a library's.
inline absl::Status DamagedPicture(std::string_view reason) {
  return absl::InvalidArgumentError(
      fmt::format("is damaged ({}); save it again", reason.substr(0, reason.find('\n'))));
}

}  // namespace kiln
