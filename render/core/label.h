// One line of text, in any script that the embedded font has: Latin, Greek, Cyrillic, Arabic and a few more.
// Others show as boxes.
#pragma once

#include <glm/vec2.hpp>

#include <climits>
#include <string_view>

#include "image/image.h"

namespace kiln {

// The width and height that each character of a label takes, in texels.
inline constexpr int kLabelAdvance = 6;
inline constexpr int kLabelHeight = 13;

int LabelWidth(std::string_view text);

// Draws over an opaque picture, with the top left at `corner`. An ellipsis replaces what passes `room`
// texels.
void DrawLabel(Image& picture, glm::ivec2 corner, std::string_view text, Rgba color, int room = INT_MAX);

}  // namespace kiln
