#version 450
// Copies a sprite's texels into the G-buffer, whose layout render/scene/gbuffer.h gives.
#include "camera.glsl"

layout(binding = 0) uniform usampler2D atlas;

layout(location = 0) flat in vec4 placing;
layout(location = 1) flat in vec4 look;

layout(location = 0) out uvec4 surface;
layout(location = 1) out vec4 position;

#ifdef RAGGED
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
  return float(hash >> 24) / 255;
}

float Noise(vec2 place) {
  ivec2 cell = ivec2(floor(place));
  vec2 share = smoothstep(0, 1, fract(place));
  return mix(mix(Hash(cell), Hash(cell + ivec2(1, 0)), share.x),
             mix(Hash(cell + ivec2(0, 1)), Hash(cell + ivec2(1, 1)), share.x), share.y);
}

// Returns 1 if the cell at this offset is of the same layer. The middle cell's bit is 4.
float Neighbour(int x, int y) { return float(int(look.w) >> (4 + 3 * y + x) & 1); }

// Returns a value that is positive inside the layer. Cells are blended from centre to centre, which rounds their corners.
float Inside() {
  // The layer was raised by whole texels.
  float z = ceil(placing.z * px_per_unit - 0.5) / px_per_unit;
  // A texel on the edge of two cells belongs to the one on its right.
  vec2 place = PixelToGame(gl_FragCoord.xy, z).xy + vec2(1e-2, -1e-2) / tile_size.x;
  vec2 offset = place - floor(place + 0.5);
  ivec2 to = ivec2(sign(offset));
  vec2 share = abs(offset);
  float cover = mix(mix(Neighbour(0, 0), Neighbour(to.x, 0), share.x),
                    mix(Neighbour(0, to.y), Neighbour(to.x, to.y), share.x), share.y);
  float noise = kNoiseWeights.x * Noise(kNoiseFrequencies.x * place) +
                kNoiseWeights.y * Noise(kNoiseFrequencies.y * place);
  return cover - kEdgeCover + kRaggedness * look.z * (noise - 0.5);
}
#endif

void main() {
  uvec4 texel = texelFetch(atlas, ivec2(gl_FragCoord.xy + placing.xy), 0);
  if (texel.x >> 24 == 0) discard;
#ifdef RAGGED
  float inside = Inside();
  if (inside < 0) discard;
  if (inside < kRimWidth) texel.x = packUnorm4x8(unpackUnorm4x8(texel.x) * vec4(vec3(kRimShade), 1));
#endif
  float z = placing.z + float((texel.y >> 24) << 8 | texel.z >> 24) * (placing.w / 65535);
  uint id = uint(look.y);
  surface = uvec4(texel.x, texel.yz & 0xFFFFFFu | uvec2(id >> 8, id) << 24, texel.w | uint(id == 0) << 24);
  position = vec4(PixelToGame(gl_FragCoord.xy, z), look.x);
  gl_FragDepth = DepthOf(z);
}
