// Separates soft shadows from a white or grey backdrop, where no hue can tell them from paint.
#pragma once

#include "render/painted/key.h"

namespace kiln::painted {

// Paints the shadows over with the key, and returns their strengths.
Gray8Image LiftGrayShadows(Image& picture, const Key& key);

// Lays black under a cut-out picture, and returns the share of what it then shows that is shadow.
double LayShadows(const Gray8Image& shadows, Image& picture);

}  // namespace kiln::painted
