#pragma once

#include "formats/picture/animation.h"

namespace kiln {

// Does what DecodeAnimation does, for a GIF.
absl::StatusOr<std::vector<TimedPicture>> DecodeGif(std::string_view bytes);

}  // namespace kiln
