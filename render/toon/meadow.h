#pragma once

#include <glm/vec2.hpp>

#include "image/image.h"

namespace kiln {

// Paints the albedo of a level field, seen from above, with trodden earth about its middle. It is kept dark
// and quiet so that effects of any colour stand out on it.
Image PaintMeadow(glm::ivec2 size, glm::vec2 texels_per_tile);

// Paints the same field from the side, before distant hills. The ground's edge runs across the middle.
Image PaintMeadowFromTheSide(glm::ivec2 size, float texels_per_tile);

}  // namespace kiln
