#pragma once

#include "render/bake/camera.h"
#include "render/bake/sprite.h"
#include "render/bake/subsamples.h"

namespace kiln {

// The pixel-art filter. A texel is opaque when at least half of its subsamples are covered; colours and
// normals average the covered ones, and the heights take their extremes. Writes the window into `sprite`,
// with its top left texel at `corner`.
void Reduce(const Subsamples& subsamples, const HeightSpan& span, glm::ivec2 corner, Sprite& sprite);

}  // namespace kiln
