#pragma once

#include <glm/mat4x4.hpp>

#include "base/status.h"
#include "image/image.h"
#include "render/projection.h"

namespace kiln {

// The heights that the depth buffer spans. Every view ray climbs, so height itself serves as depth.
struct HeightSpan {
  double At(double depth) const { return low + depth * (high - low); }

  double low = 0;
  double high = 1;
};

// Game space to clip space, for an orthographic camera that sees `window` (in screen texels) with its picture
// stretched vertically to give the projection. The window's top is clip y = -1, so rows read back top first.
// Clip z is 0 at the span's bottom and 1 at its top.
//
// The opposite camera shares this matrix and keeps the lowest surface instead of the highest, so its rays
// are the front camera's by construction.
glm::dmat4 GameToClip(const Projection& projection, const Rect& window, const HeightSpan& span);

// Compares a camera, as the GPU will get it, with the projection's formula. An error beyond 0.05 texels.
absl::Status CheckCamera(const glm::mat4& game_to_clip, const Projection& projection, const Rect& window);

}  // namespace kiln
