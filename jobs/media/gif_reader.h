#pragma once

#include <string_view>
#include <vector>

#include "base/status.h"
#include "render/image.h"

namespace kiln {

struct TimedPicture {
  Image picture;
  double seconds;
};

// Each frame whole, as a browser shows it. `bytes` is not trusted, and the frames side by side must make no
// more than one picture may. An error's message completes "the picture ...".
absl::StatusOr<std::vector<TimedPicture>> DecodeGif(std::string_view bytes);

}  // namespace kiln
