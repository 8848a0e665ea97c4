#pragma once

#include "image/image.h"

namespace kiln {

// Gives each texel whose alpha is below `least_kept` the colour of the nearest texel whose alpha is not, so
// that filtering brings no stray colour into an edge. Alpha stays as it is.
void BleedColor(Image& picture, int least_kept);

// Spreads colour by one texel, which is enough for an atlas without mipmaps. Each clear texel takes that of
// its first neighbour, in reading order, that is not clear. The picture's outermost texels must be clear.
void PadEdges(Image& picture);

}  // namespace kiln
