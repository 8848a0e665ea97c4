#version 450
// Brings what was drawn over a banded scene, such as its flipbook sheets, into the palette too.
#include "light.glsl"
#include "bands.glsl"
#include "tone_map.glsl"

layout(binding = 0) uniform sampler2D picture;

layout(location = 0) out vec4 color;

void main() {
  vec4 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
  color = light.a < 0.5 ? vec4(0) : vec4(NearestInPalette(ApplyToneMap(light.rgb / light.a)), 1);
}
