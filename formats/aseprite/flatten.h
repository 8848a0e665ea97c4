#pragma once

#include "formats/aseprite/document.h"

namespace kiln::aseprite {

// Draws a frame's visible layers as Aseprite's editor does. The caller must limit the canvas's size.
Image FlattenFrame(const Document& document, int frame);

// Returns an upper bound on the texels that flattening every frame would blend.
int64_t TexelsToBlend(const Document& document);

}  // namespace kiln::aseprite
