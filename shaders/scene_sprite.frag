#version 450
// Copies a sprite's texels into the G-buffer, whose layout render/scene/gbuffer.h gives.
#include "camera.glsl"
#include "gbuffer.glsl"
#include "light.glsl"
#include "ragged.glsl"

layout(binding = 0) uniform usampler2D atlas;

layout(location = 0) flat in vec4 placing;
layout(location = 1) flat in vec4 look;

layout(location = 0) out uvec4 surface;
layout(location = 1) out vec4 emission;

const float kGreatestHalf = 65504;

#ifdef RAGGED
// Returns a value that is positive inside the layer.
float Inside() {
  // The layer was raised by whole texels.
  float z = ceil(placing.z * px_per_unit - 0.5) / px_per_unit;
  // A texel on the edge of two cells belongs to the one on its right.
  vec2 place = PixelToGame(gl_FragCoord.xy, z).xy + vec2(1e-2, -1e-2) / tile_size.x;
  return InsideLayer(place, int(look.w), look.z);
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
  uint coverage = look.x > 0 && texel.w != 0 ? kGlowing : kCovered;
  surface = uvec4(texel.xyz & 0xFFFFFFu | uvec3(coverage, id >> 8, id) << 24, floatBitsToUint(z));
  emission = vec4(SrgbToLinear(unpackUnorm4x8(texel.w).rgb), min(look.x, kGreatestHalf));
  gl_FragDepth = DepthOf(z);
}
