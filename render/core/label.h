// One line of text. Scripts that the font lacks show as boxes; it has Latin, Greek, Cyrillic and Arabic.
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

// Draws over an opaque picture, from the top left `corner`. An ellipsis replaces what passes `room` texels.
void DrawLabel(Image& picture, glm::ivec2 corner, std::string_view text, Rgba color, int room = INT_MAX);

}  // namespace kiln
