// The ragged edge of a layer of ground. This file is also GLSL ES, for the web runtime.

// A layer reaches to where its blended cells fall to this, give or take two octaves of noise.
const float kEdgeCover = 0.42;
const float kRaggedness = 0.8;
const vec2 kNoiseFrequencies = vec2(1.7, 7);
const vec2 kNoiseWeights = vec2(0.55, 0.45);
// A dark rim sinks the layer into the one beneath.
const float kRimWidth = 0.06;
const float kRimShade = 0.76;

// Returns a random number from 0 to 1. It is a shortened HashOfPlace, of base/numbers.h.
float Hash(ivec2 cell) {
  uint hash = uint(cell.x) * 0x9E3779B1u + uint(cell.y) * 0x85EBCA77u;
  hash = (hash ^ hash >> 15) * 0x85EBCA6Bu;
  return float(hash >> 24) / 255.0;
}

float Noise(vec2 place) {
  ivec2 cell = ivec2(floor(place));
  vec2 share = smoothstep(0.0, 1.0, fract(place));
  return mix(mix(Hash(cell), Hash(cell + ivec2(1, 0)), share.x),
             mix(Hash(cell + ivec2(0, 1)), Hash(cell + ivec2(1, 1)), share.x), share.y);
}

// Returns 1 if the cell at this offset is of the same layer. The middle cell's bit is 4.
float Neighbour(int neighbours, int x, int y) { return float(neighbours >> (4 + 3 * y + x) & 1); }

// Returns a value that is positive where `place` is inside the layer. Cells are blended from centre to centre, which rounds
// their corners.
float InsideLayer(vec2 place, int neighbours, float ragged) {
  vec2 offset = place - floor(place + 0.5);
  ivec2 to = ivec2(sign(offset));
  vec2 share = abs(offset);
  float cover = mix(mix(Neighbour(neighbours, 0, 0), Neighbour(neighbours, to.x, 0), share.x),
                    mix(Neighbour(neighbours, 0, to.y), Neighbour(neighbours, to.x, to.y), share.x), share.y);
  float noise = kNoiseWeights.x * Noise(kNoiseFrequencies.x * place) +
                kNoiseWeights.y * Noise(kNoiseFrequencies.y * place);
  return cover - kEdgeCover + kRaggedness * ragged * (noise - 0.5);
}
