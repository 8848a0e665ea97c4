#pragma once

#include "formats/picture/animation.h"

namespace kiln {

// As DecodeAnimation.
absl::StatusOr<std::vector<TimedPicture>> DecodeGif(std::string_view bytes);

}  // namespace kiln
