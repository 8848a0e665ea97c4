// The stages that paint a canvas, in their order.
#pragma once

#include <span>

#include "render/bake/subsamples.h"
#include "render/bake/tints.h"
#include "render/core/camera.h"
#include "render/pixel/canvas.h"
#include "render/pixel/shadow_map.h"
#include "render/pixel/steady.h"
#include "render/pixel/style.h"

namespace kiln::pixel {

// Gives each cell of a window the region that most of its subsamples have, and the surface of those alone.
// Averaging would invent colours. `corner` is the window's place on the canvas.
void CountVotes(const Subsamples& subsamples, const Camera& camera, const SpriteFacts& sprite,
                const Paints& paints, const TintFinder& tints, glm::ivec2 corner, Canvas& canvas);

// Adds what is thinner than a cell to the solid cells, and takes single bumps off their edge. `factor` is the
// subsamples along a cell's side.
void RefineSilhouette(int factor, Canvas& canvas);

// Restores the spots and lines of colour that lost every vote, and marks the small features.
void KeepFeatures(const Paints& paints, Canvas& canvas);

// The light that a frame is painted in. The vectors are in game space.
struct Lighting {
  glm::vec3 to_light;
  glm::vec3 to_viewer;
  const ShadowMap& shadows;
  // Whether it is a ground tile, whose level surfaces get the base tone.
  bool is_ground = false;
};

// Works out each cell's shade: from the light, the cast shadows, the creases and the model's own paint.
void Shade(const Lighting& lighting, const Paints& paints, Canvas& canvas);

// Cuts the shades into bands. A dither's pattern starts at `origin`, and moves with each bone's snap.
void CutIntoBands(const Paints& paints, bool is_ground, glm::ivec2 origin, std::span<const Snap> snaps,
                  Canvas& canvas);

// Draws lines where one surface passes in front of another, where meshes meet, and along sharp creases.
void DrawInnerLines(const Paints& paints, Canvas& canvas);

// Surrounds the model with a line.
void DrawOutline(Canvas& canvas);

}  // namespace kiln::pixel
