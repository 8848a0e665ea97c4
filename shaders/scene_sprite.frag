#version 450
#include "scene.glsl"

layout(binding = 0) uniform usampler2D atlas;

layout(location = 0) flat in vec4 placing;
layout(location = 1) flat in vec4 look;

layout(location = 0) out uvec4 surface;
layout(location = 1) out vec4 position;

#ifdef RAGGED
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

float Neighbour(int x, int y) { return float(int(look.w) >> (4 + 3 * y + x) & 1); }

// Positive inside the layer: its cells blended from centre to centre, which rounds their corners, and roughened.
float Inside() {
  // The layer was raised by whole texels.
  float z = ceil(placing.z * projection.z - 0.5) / projection.z;
  // A texel on the edge of two cells belongs to the one on its right.
  vec2 place = ToGame(gl_FragCoord.xy, z).xy + vec2(1e-2, -1e-2) / projection.x;
  vec2 offset = place - floor(place + 0.5);
  ivec2 to = ivec2(sign(offset));
  vec2 share = abs(offset);
  float cover = mix(mix(Neighbour(0, 0), Neighbour(to.x, 0), share.x),
                    mix(Neighbour(0, to.y), Neighbour(to.x, to.y), share.x), share.y);
  return cover - 0.42 + 0.8 * look.z * (0.55 * Noise(1.7 * place) + 0.45 * Noise(7 * place) - 0.5);
}
#endif

void main() {
  uvec4 texel = texelFetch(atlas, ivec2(gl_FragCoord.xy + placing.xy), 0);
  if (texel.x >> 24 == 0) discard;
#ifdef RAGGED
  float inside = Inside();
  if (inside < 0) discard;
  // A dark rim sinks the layer into the one beneath.
  if (inside < 0.06) texel.x = packUnorm4x8(unpackUnorm4x8(texel.x) * vec4(vec3(0.76), 1));
#endif
  float z = placing.z + float((texel.y >> 24) << 8 | texel.z >> 24) * (placing.w / 65535);
  uint id = uint(look.y);
  surface = uvec4(texel.x, texel.yz & 0xFFFFFFu | uvec2(id >> 8, id) << 24, texel.w | uint(id == 0) << 24);
  position = vec4(ToGame(gl_FragCoord.xy, z), look.x);
  gl_FragDepth = DepthOf(z);
}
