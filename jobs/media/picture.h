#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "render/image.h"

namespace kiln {

// Decodes a PNG, JPEG or WebP picture, told apart by content. Values come as stored: no gamma tag is applied
// and alpha is straight. `bytes` is not trusted; an error's message completes "the picture ...".
absl::StatusOr<Image> DecodePicture(std::string_view bytes);

absl::StatusOr<std::string> EncodePng(const Image& picture);
absl::StatusOr<std::string> EncodePng(const Gray16Image& picture);

// Such as "OpenImageIO 2.4.7".
std::string PictureLibraryVersion();

}  // namespace kiln
