#pragma once

#include "formats/picture/animation.h"

namespace kiln {

// False for a PNG whose only frame is its still picture.
bool IsAnimatedPng(std::string_view bytes);

// As DecodeAnimation.
absl::StatusOr<std::vector<TimedPicture>> DecodeAnimatedPng(std::string_view bytes);

}  // namespace kiln
