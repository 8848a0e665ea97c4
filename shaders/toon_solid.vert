#version 450
#include "camera.glsl"
#include "mesh.glsl"

layout(location = 0) out vec3 point;
layout(location = 1) out vec3 outward;

#ifdef MODEL
layout(location = 2) out vec4 paint;
// NVIDIA compiles a shader again if it reads an attribute that the mesh lacks.
#ifdef TEXTURED
layout(location = 3) out vec2 uv;
#endif
#else
layout(location = kCustom) in vec3 tone_alpha_emission;
layout(location = kCustom + 1) in mat3x4 channels;
layout(location = 2) out vec3 look;
layout(location = 3) flat out mat3x4 palette;
#endif

void main() {
#ifdef MODEL
  point = (model_to_world * vec4(position, 1)).xyz;
  outward = mat3(model_to_world) * normal;
  paint = color;
#ifdef TEXTURED
  uv = base_uv;
#endif
#else
  point = position;
  outward = normal;
  look = tone_alpha_emission;
  palette = channels;
#endif
  gl_Position = GameToClip(point);
}
