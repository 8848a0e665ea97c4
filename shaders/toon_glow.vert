#version 450
#include "camera.glsl"
#include "light.glsl"
#include "mesh.glsl"

layout(location = kCustom) in vec3 tone_alpha_emission;
layout(location = kCustom + 1) in mat3x4 channels;

layout(location = 0) out vec2 tone_alpha;
layout(location = 1) flat out mat3x4 palette;

void main() {
  gl_Position = GameToClip(position);
  tone_alpha = tone_alpha_emission.xy;
  // The share of its light that a glow does not emit comes from the sky.
  vec3 light = tone_alpha_emission.z + daylight * max(1 - tone_alpha_emission.z, 0.0);
  palette = mat3x4(channels[0] * light.r, channels[1] * light.g, channels[2] * light.b);
}
