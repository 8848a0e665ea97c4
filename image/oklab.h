// Oklab, in which equal distances look about equally different. Ottosson, "A perceptual color space for image
// processing". Its x is lightness, from 0 to 1, and y and z are the green-red and blue-yellow axes.
#pragma once

#include <glm/vec3.hpp>

#include "image/image.h"

namespace kiln {

glm::vec3 ToOklab(Rgba color);

// A colour that sRGB cannot show keeps its lightness and hue, and loses chroma.
Rgba FromOklab(glm::vec3 lab);

}  // namespace kiln
