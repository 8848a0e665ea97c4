#pragma once

#include "render/geometry/surface.h"
#include "render/gl/device.h"

namespace kiln {

// Draws the surface in daylight, filling a clear square. It is seen from its front right and above, or if
// `head_on`, from the front and unlit. It must be finite, and not a point.
absl::StatusOr<Image> DrawThumbnail(gl::Device& device, const Surface& surface, int side, bool head_on);

}  // namespace kiln
