#pragma once

#include "render/gl/device.h"

namespace kiln {

// Draws a known picture, and fails if the device got it wrong. A driver can open and still not draw.
absl::Status DrawTestPicture(gl::Device& device);

}  // namespace kiln
