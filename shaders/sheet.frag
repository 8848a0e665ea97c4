#version 450
#include "toon.glsl"

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D glow;

// The quad's top left, and its anchor, in the picture.
uniform vec4 placing;
uniform int scale;
// The texel at the top left, and the steps in the sheet for one across and one down.
uniform vec2 first_texel;
uniform vec4 steps;
// The anchor in the game, and the moves there for a pixel across, a pixel down, and a unit up on the same pixel.
uniform vec3 position;
uniform vec3 across;
uniform vec3 down;
uniform vec3 along_view;
// The height that each pixel above the anchor gains, and the least that any has.
uniform vec2 rise;
uniform vec2 depth_of_height;
uniform vec3 normal;
uniform float emissive;

layout(location = 0) out vec4 color;

void main() {
  ivec2 in_quad = ivec2(gl_FragCoord.xy - placing.xy) / scale;
  ivec2 texel = ivec2(first_texel + in_quad.x * steps.xy + in_quad.y * steps.zw);
  vec4 paint = texelFetch(colors, texel, 0);
  if (paint.a == 0) discard;

  // A billboard stands upright above its anchor, so as to stay before a figure, and leans forward below it.
  vec2 offset = gl_FragCoord.xy - placing.zw;
  float z = max(position.z - offset.y * rise.x * (offset.y < 0 ? 1.0 : 0.5), rise.y);
  gl_FragDepth = clamp(depth_of_height.x + z * depth_of_height.y, 0.0, 1.0);

  vec3 place = position + across * offset.x + down * offset.y + along_view * (z - position.z);
  vec3 albedo = mix(paint.rgb / 12.92, pow((paint.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, paint.rgb));
  vec3 emitted = albedo * emissive * texelFetch(glow, texel, 0).r;
  color = vec4(ToonShade(albedo, normal, Lamplight(place, normal)) + emitted, 1) * paint.a;
}
