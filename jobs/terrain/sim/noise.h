#pragma once

#include <span>
#include <vector>

#include "jobs/terrain/sim/field.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Octaves of simplex noise, with a mean of 0 and values mostly within ±1.
struct Noise {
  Random random;
  // The first octave's waves for each unit of the coordinates. Each later octave has about twice as many.
  float frequency = 1;
  int octaves = 1;
  // Each octave's amplitude, relative to the one before.
  float gain = 0.5;
};

// Writes the noise at each (x, y) to `out`. The three spans must have one length.
void SampleNoise(const Noise& noise, std::span<const float> x, std::span<const float> y,
                 std::span<float> out);

// Samples row `y` of a window. The map's coordinates run from 0 to 1 both ways.
std::vector<float> NoiseRow(const Noise& noise, const Window& window, int y);
// Samples all of a grid.
Field NoiseField(const Noise& noise, int side);

// The coordinates at which each cell of a grid is sampled.
struct Places {
  Field x;
  Field y;
};

// Returns the coordinates of a grid from 0 to 1, each pushed up to about `distance` by the noise.
Places Warp(const Noise& noise, int side, float distance);
Field NoiseField(const Noise& noise, const Places& places);

}  // namespace kiln::terrain
