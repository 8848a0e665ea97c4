#pragma once

#include <glm/vec2.hpp>

#include <initializer_list>
#include <optional>

#include "render/gl/objects.h"

namespace kiln::gl {

// Starts drawing into the top left of `target`, with no state left over from other drawing. Rows run down the
// picture, and depth from 0 to 1. Given `empty_depth`, it clears depth to that and tests it. Greater or equal
// depths win.
void BeginPass(const Framebuffer& target, glm::ivec2 size, std::optional<float> empty_depth = std::nullopt);

// The same with an empty depth of 0, for a target that holds integers. NVIDIA warns of any clear through
// such a target, so this clears its `depth` directly.
void BeginIntegerPass(const Framebuffer& target, glm::ivec2 size, const Texture& depth);

// To units 0, 1 and so on.
void BindTextures(std::initializer_list<const Texture*> textures);

}  // namespace kiln::gl
