#version 450
// Draws one frame of a flipbook sheet. It steps through whole texels, so no turn or scale can filter them.
#include "camera.glsl"
#include "light.glsl"
#include "toon.glsl"

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D glow;
layout(binding = 2) uniform usampler2D heights;

// The quad's top left corner and its anchor, in pixels.
uniform vec2 corner;
uniform vec2 anchor;
uniform int scale;
// The texel at the quad's top left, and the steps in the sheet that go one across and one down the quad.
uniform vec2 first_texel;
uniform vec2 step_across;
uniform vec2 step_down;
// The anchor's position in the game, and its level. That is a height, or in a level view a depth.
uniform vec3 origin;
uniform float origin_level;
// Takes an offset in pixels and levels to one in the game.
uniform mat3 view_to_game;
// The level that each pixel above the anchor gains, and the least level that any pixel has.
uniform float rise;
uniform float lowest;
// For a sheet that has heights, the levels above the anchor that the least and the greatest stand for.
uniform vec2 height_range;
uniform vec3 normal;
uniform float emissive;
// This is 1 if what glows takes no light, and 0 otherwise.
uniform float self_lit;

layout(location = 0) out vec4 color;

// A billboard stands upright above its anchor, so as to stay before a figure, and leans forward below it.
const float kRiseBelowAnchor = 0.5;

void main() {
  ivec2 in_quad = ivec2(gl_FragCoord.xy - corner) / scale;
  ivec2 texel = ivec2(first_texel + in_quad.x * step_across + in_quad.y * step_down);
  vec4 paint = texelFetch(colors, texel, 0);
  if (paint.a == 0) discard;

  vec2 offset = gl_FragCoord.xy - anchor;
#ifdef HEIGHTS
  float above = mix(height_range.x, height_range.y, float(texelFetch(heights, texel, 0).r) / 65535.0);
#else
  float above = -offset.y * rise * (offset.y < 0 ? 1.0 : kRiseBelowAnchor);
#endif
  float level = max(origin_level + above, lowest);
  gl_FragDepth = clamp(DepthOf(level), 0.0, 1.0);

  vec3 point = origin + view_to_game * vec3(offset, level - origin_level);
  vec3 albedo = SrgbToLinear(paint.rgb);
  float glows = texelFetch(glow, texel, 0).r;
  vec3 lit = ShadeToon(albedo, normal, Lamplight(point, normal)) + albedo * emissive * glows;
  color = vec4(mix(lit, albedo, self_lit * glows), 1) * paint.a;
}
