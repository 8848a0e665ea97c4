#pragma once

#include "formats/aseprite/document.h"

namespace kiln::aseprite {

// Draws a frame's visible layers as Aseprite's editor does. The caller checks that the canvas is not too
// large.
Image FlattenFrame(const Document& document, int frame);

// At least as many as flattening all of the frames blends.
int64_t TexelsToBlend(const Document& document);

}  // namespace kiln::aseprite
