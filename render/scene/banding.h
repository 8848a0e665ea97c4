// The look-up tables with which a scene is lit in bands, within a palette.
#pragma once

#include <glm/vec4.hpp>

#include <vector>

#include "render/gl/objects.h"
#include "render/scene/scene.h"

namespace kiln {

// Each colour of the palette gets a ramp, as a sprite's regions do, in the colour of the sky and in that of
// each lamp. A pixel then takes a tone of its albedo's ramp, where taking the colour that is nearest to the
// lit one would turn wood to olive and back.
struct BandTables {
  // `scene` must have a palette.
  BandTables(const Scene& scene, const Sky& sky);

  // The index of the nearest colour, for 64 levels of each sRGB channel: red and blue's low bits run across.
  gl::Texture indices;
  // A row for each colour. It starts with the colour itself, and then has a ramp of tones for each tint.
  gl::Texture ramps;
  // The colours of the lights, each with a luminance of 1. The first is the sky's.
  std::vector<glm::vec4> tints;
};

}  // namespace kiln
