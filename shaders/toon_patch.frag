#version 450
#include "toon.glsl"

layout(location = 0) out vec4 color;

#ifdef POOL
layout(binding = 0) uniform sampler2D lit_ground;

// Its place and 1 / range; its colour and level.
uniform vec4 light;
uniform vec4 tint;

void main() {
  vec2 screen = (gl_FragCoord.xy - view.xy) * (0.70711 / texels_per_tile);
  vec3 albedo = texelFetch(lit_ground, ivec2(gl_FragCoord.xy + to_ground), 0).rgb / daylight;
  // Mostly by the ground's brightness alone, or grass would turn every light green.
  albedo = mix(albedo, vec3(1.8 * albedo.g), 0.8);
  color = vec4(albedo * tint.rgb * SteppedLight(light, tint.a, vec3(screen.y + screen.x, screen.y - screen.x, 0), 1), 0);
}
#else
layout(binding = 0) uniform sampler2D inks;
layout(binding = 1) uniform sampler2D depths;

// Its first and last pixels.
uniform vec4 cell;

// The nearer of a neighbour and the nearest so far, each as a place and a depth.
vec3 Nearer(vec3 nearest, vec2 offset) {
  vec2 pixel = clamp(floor(gl_FragCoord.xy) + offset, cell.xy, cell.zw);
  float depth = texelFetch(depths, ivec2(pixel), 0).r;
  return depth > nearest.z ? vec3(pixel, depth) : nearest;
}

// A pixel just outside a solid takes a dark shade of that solid's colour.
void main() {
  float own = Nearer(vec3(0), vec2(0)).z;
  vec3 nearest = Nearer(Nearer(Nearer(Nearer(vec3(0), vec2(1, 0)), vec2(-1, 0)), vec2(0, 1)), vec2(0, -1));
  if (nearest.z <= own + (own > kGroundDepth ? 7.5 / texels_per_tile * kDepthPerTile : 0.0)) discard;
  vec3 ink = texelFetch(inks, ivec2(nearest.xy), 0).rgb;
  color = vec4(ink * ink, 1);
}
#endif
