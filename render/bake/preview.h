#pragma once

#include "render/bake/sprite.h"

namespace kiln {

// An opaque, labelled contact sheet for people: every frame lit on its tile, above the sprite's six channels.
Image DrawPreview(const Sprite& sprite);

}  // namespace kiln
