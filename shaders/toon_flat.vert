#version 450
#include "toon.glsl"

layout(location = 0) in vec3 position;

#ifdef SHADOW
uniform mat4 to_game;

void main() {
  vec3 place = (to_game * vec4(position, 1)).xyz;
  gl_Position = ToClip(vec3(place.xy - to_sun.xy / to_sun.z * max(place.z, 0.0), 0));
}
#else
// Tone, alpha and emission, and then the palette.
layout(location = 2) in vec3 point_look;
layout(location = 3) in mat3x4 channels;

layout(location = 0) out vec2 look;
layout(location = 1) flat out mat3x4 palette;

void main() {
  gl_Position = ToClip(position);
  look = point_look.xy;
  // What it does not emit, it takes from the sky.
  vec3 light = point_look.z + daylight * max(1 - point_look.z, 0.0);
  palette = mat3x4(channels[0] * light.r, channels[1] * light.g, channels[2] * light.b);
}
#endif
