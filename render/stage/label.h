#pragma once

#include <glm/vec2.hpp>

#include <string_view>

#include "render/image.h"

namespace kiln {

// The room that each character of a label takes.
inline constexpr int kLabelAdvance = 6;
inline constexpr int kLabelHeight = 13;

// Draws one line of ASCII over an opaque picture, with its top left at `corner`. It is cut at the edges.
void DrawLabel(Image& picture, glm::ivec2 corner, std::string_view text, Rgba color);

}  // namespace kiln
