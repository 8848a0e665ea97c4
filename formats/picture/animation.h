// Pictures that move: GIF, animated PNG and animated WebP.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "image/image.h"

namespace kiln {

struct TimedPicture {
  Image picture;
  double seconds;
};

// Returns whether `bytes` is a GIF, or a PNG or WebP that is marked as animated.
bool IsAnimation(std::string_view bytes);

// Returns each frame whole, as a browser shows it. `bytes` is not trusted, and the frames side by side must
// make no more than one picture may. An error's message completes "the picture ...".
absl::StatusOr<std::vector<TimedPicture>> DecodeAnimation(std::string_view bytes);

// The rest of this file is for the readers of each format.

absl::StatusOr<std::vector<TimedPicture>> DecodeGif(std::string_view bytes);
absl::StatusOr<std::vector<TimedPicture>> DecodeAnimatedPng(std::string_view bytes);
// Returns false for a PNG whose only frame is its still picture.
bool IsAnimatedPng(std::string_view bytes);

// How long browsers show a frame that has no delay.
inline constexpr double kUnsetDelaySeconds = 0.1;

// Returns OutOfRange if so many frames would pass the limit above.
absl::Status CheckAnimationSize(int64_t frames, int64_t width, int64_t height);

}  // namespace kiln
