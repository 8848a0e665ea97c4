#version 450
// Gives each pixel just outside a solid the dark shade that toon_solid.frag left for it.
#include "camera.glsl"

layout(binding = 0) uniform sampler2D inks;
layout(binding = 1) uniform sampler2D depths;

// The first and last pixels that may be read.
uniform vec4 cell;

layout(location = 0) out vec4 color;

// A solid is outlined against another one that lies this many texels of height behind it.
const float kMinGap = 7.5;

// Returns the nearer of a neighbour and `nearest`, as a pixel and a depth.
vec3 Nearer(vec3 nearest, vec2 offset) {
  vec2 pixel = clamp(floor(gl_FragCoord.xy) + offset, cell.xy, cell.zw);
  float depth = texelFetch(depths, ivec2(pixel), 0).r;
  return depth > nearest.z ? vec3(pixel, depth) : nearest;
}

void main() {
  float own = Nearer(vec3(0), vec2(0)).z;
  vec3 nearest = Nearer(Nearer(Nearer(Nearer(vec3(0), vec2(1, 0)), vec2(-1, 0)), vec2(0, 1)), vec2(0, -1));
  if (nearest.z <= own + (own > base_depth ? kMinGap / px_per_unit / depth_span : 0.0)) discard;
  vec3 ink = texelFetch(inks, ivec2(nearest.xy), 0).rgb;
  color = vec4(ink * ink, 1);
}
