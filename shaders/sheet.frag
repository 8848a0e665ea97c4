#version 450
// Draws one frame of a flipbook sheet. It steps through whole texels, so no turn or scale can filter them.
#include "camera.glsl"
#include "light.glsl"
#include "toon.glsl"

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D glow;

// The quad's top left corner and its anchor, in pixels.
uniform vec2 corner;
uniform vec2 anchor;
uniform int scale;
// The texel at the quad's top left, and the steps in the sheet that go one across and one down the quad.
uniform vec2 first_texel;
uniform vec2 step_across;
uniform vec2 step_down;
// The anchor's position in the game.
uniform vec3 origin;
// The height that each pixel above the anchor gains, and the least height that any pixel has.
uniform float rise;
uniform float lowest;
uniform vec3 normal;
uniform float emissive;

layout(location = 0) out vec4 color;

// A billboard stands upright above its anchor, so as to stay before a figure, and leans forward below it.
const float kRiseBelowAnchor = 0.5;

void main() {
  ivec2 in_quad = ivec2(gl_FragCoord.xy - corner) / scale;
  ivec2 texel = ivec2(first_texel + in_quad.x * step_across + in_quad.y * step_down);
  vec4 paint = texelFetch(colors, texel, 0);
  if (paint.a == 0) discard;

  vec2 offset = gl_FragCoord.xy - anchor;
  float z = max(origin.z - offset.y * rise * (offset.y < 0 ? 1.0 : kRiseBelowAnchor), lowest);
  gl_FragDepth = clamp(DepthOf(z), 0.0, 1.0);

  vec3 point = origin + ScreenToGame(offset, z - origin.z);
  vec3 albedo = SrgbToLinear(paint.rgb);
  vec3 emitted = albedo * emissive * texelFetch(glow, texel, 0).r;
  color = vec4(ShadeToon(albedo, normal, Lamplight(point, normal)) + emitted, 1) * paint.a;
}
