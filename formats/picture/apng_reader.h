#pragma once

#include "formats/picture/animation.h"

namespace kiln {

// Returns false for a PNG whose only frame is its still picture.
bool IsAnimatedPng(std::string_view bytes);

// Does what DecodeAnimation does, for a PNG.
absl::StatusOr<std::vector<TimedPicture>> DecodeAnimatedPng(std::string_view bytes);

}  // namespace kiln
