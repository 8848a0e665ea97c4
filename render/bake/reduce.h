#pragma once

#include "render/bake/sprite.h"
#include "render/bake/subsamples.h"
#include "render/core/camera.h"

namespace kiln {

// Reduces subsamples to texels. A texel is opaque when at least half of its subsamples are covered; colours
// and normals average the covered ones, and the heights take their extremes. Writes the window into `sprite`,
// with its top left texel at `corner`.
void Reduce(const Subsamples& subsamples, const DepthRange& depths, glm::ivec2 corner, Sprite& sprite);

}  // namespace kiln
