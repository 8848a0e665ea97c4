#version 450
// Turns linear light into a canvas's premultiplied sRGB, whose rows run upwards. With BANDED it keeps to the palette.
#include "light.glsl"
#include "bands.glsl"
#include "tone_map.glsl"

layout(binding = 0) uniform sampler2D picture;

layout(location = 0) out vec4 color;

void main() {
  vec4 light = texelFetch(picture, ivec2(gl_FragCoord.x, float(textureSize(picture, 0).y) - gl_FragCoord.y), 0);
  vec3 shown = ApplyToneMap(light.rgb / max(light.a, 1e-3));
#ifdef BANDED
  color = vec4(LinearToSrgb(NearestInPalette(shown)), 1) * step(0.5, light.a);
#else
  color = vec4(LinearToSrgb(shown), 1) * light.a;
#endif
}
