#pragma once

#include <span>

#include "jobs/terrain/sim/field.h"
#include "jobs/terrain/sim/random.h"

namespace kiln::terrain {

// Octaves of simplex noise, with a mean of 0 and values mostly within ±1.
struct Noise {
  Random random;
  // Of the first octave, in waves for each unit of the coordinates. Each later octave has about twice as
  // many.
  float frequency = 1;
  int octaves = 1;
  // Each octave's height against the one before.
  float gain = 0.5;
};

// The three spans have one length.
void SampleNoise(const Noise& noise, std::span<const float> x, std::span<const float> y,
                 std::span<float> out);

// Row `y` of a square grid that runs from 0 to 1 both ways.
void NoiseRow(const Noise& noise, int y, std::span<float> row);
// That whole grid.
Field NoiseField(const Noise& noise, int side);

// Where each cell of a grid is taken to lie.
struct Places {
  Field x;
  Field y;
};

// The grid from 0 to 1, with each cell pushed up to about `distance` by the noise.
Places Warp(const Noise& noise, int side, float distance);
Field NoiseField(const Noise& noise, const Places& places);

}  // namespace kiln::terrain
