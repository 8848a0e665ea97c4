#version 450
// Gives each pixel just outside a solid the dark shade that toon_solid.frag left for it. With GLOW, it does the
// same for the inks of toon_glow.frag.
#include "camera.glsl"
#include "toon_output.glsl"

layout(binding = 0) uniform sampler2D inks;
layout(binding = 1) uniform sampler2D depths;

// The first and last pixels that may be read.
uniform vec4 cell;
// A solid is outlined against another one whose depth is this much less.
uniform float least_gap;
// If its alpha is 1, every line has this colour.
uniform vec4 line_color;

layout(location = 0) out vec4 color;

// Returns the nearer of a neighbour and `nearest`, as a pixel and a depth.
vec3 Nearer(vec3 nearest, vec2 offset) {
  vec2 pixel = clamp(floor(gl_FragCoord.xy) + offset, cell.xy, cell.zw);
#ifdef GLOW
  float depth = texelFetch(inks, ivec2(pixel), 0).a;
#else
  float depth = texelFetch(depths, ivec2(pixel), 0).r;
#endif
  return depth > nearest.z ? vec3(pixel, depth) : nearest;
}

void main() {
  float own = Nearer(vec3(0), vec2(0)).z;
  vec3 nearest = Nearer(Nearer(Nearer(Nearer(vec3(0), vec2(1, 0)), vec2(-1, 0)), vec2(0, 1)), vec2(0, -1));
  vec3 ink = texelFetch(inks, ivec2(nearest.xy), 0).rgb;
#ifdef GLOW
  if (own > 0.0 || nearest.z <= texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r) discard;
#else
  if (nearest.z <= own + (own > base_depth ? least_gap : 0.0)) discard;
  ink *= ink;
#endif
  color = Output(vec4(mix(ink, line_color.rgb, line_color.a), 1), 1.0, nearest.z);
}
