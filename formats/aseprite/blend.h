#pragma once

#include "formats/aseprite/document.h"

namespace kiln::aseprite {

// Multiplies two levels, of which 255 stands for one. Either may be negative.
int MultiplyLevels(int a, int b);

// Lays `source` over `backdrop`, at an opacity from 0 to 255. It rounds as Aseprite does.
Rgba Blend(BlendMode mode, Rgba backdrop, Rgba source, int opacity);

}  // namespace kiln::aseprite
