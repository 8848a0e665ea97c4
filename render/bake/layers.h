// Puts together a body and layers that were baked apart, each with its own frame and range of heights.
#pragma once

#include <span>
#include <vector>

#include "render/bake/sprite.h"

namespace kiln {

// A sprite's front heights or, if it has them, its depths.
struct DepthMap {
  // Returns a texel's Nearness, or -infinity if it is uncovered. `place` is measured from the anchor.
  double At(int frame, glm::ivec2 place) const;

  SpriteFacts facts;
  Grid<uint16_t> levels;
};

// Returns a measure by which the texels of sprites with one projection compare. Larger is nearer.
double Nearness(const SpriteTexel& texel, const SpriteFacts& sprite);

// Marks the texels of a layer that the body is in front of. In pixel art, it raises the layer over specks of
// the body.
void MarkBehindBody(const DepthMap& body, Sprite& layer);

// Returns a layer without those texels.
Sprite CutOut(Sprite layer);

// Returns one sprite that has the nearest texel of all the pieces, or of equally near ones the last. They
// must have one projection, style and number of frames.
Sprite Dress(std::span<const Sprite* const> pieces);

// The texels that one frame of a layer has left once the body is cut out of it.
struct LayerPatch {
  // Each is a number for a place on the screen, and they rise.
  std::vector<int> places;
  std::vector<float> nearnesses;
};

LayerPatch PatchOf(const Sprite& layer, int frame);

// Returns the order, from back to front, in which to draw the patches whole so that the fewest texels cover
// nearer ones. Layers that cross have no perfect order.
std::vector<int> DrawingOrder(std::span<const LayerPatch> patches);

}  // namespace kiln
