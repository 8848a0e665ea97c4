#version 450
#include "toon.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 place;
layout(location = 1) out vec3 outward;

#ifdef MODEL
uniform mat4 to_game;

layout(location = 2) in vec4 color;
layout(location = 2) out vec4 paint;
#ifdef TEXTURED
layout(location = 3) in vec2 uv;
layout(location = 3) out vec2 on_map;
#endif
#else
const mat4 to_game = mat4(1);

// Tone, alpha and emission, and then the palette.
layout(location = 2) in vec3 point_look;
layout(location = 3) in mat3x4 channels;
layout(location = 2) out vec3 look;
layout(location = 3) flat out mat3x4 palette;
#endif

void main() {
  place = (to_game * vec4(position, 1)).xyz;
  outward = mat3(to_game) * normal;
  gl_Position = ToClip(place);
#ifdef MODEL
  paint = color;
#ifdef TEXTURED
  on_map = uv;
#endif
#else
  look = point_look;
  palette = channels;
#endif
}
