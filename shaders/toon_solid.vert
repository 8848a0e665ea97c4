#version 450
// Places a character.
#include "camera.glsl"
#include "mesh.glsl"

layout(location = 0) out vec3 point;
layout(location = 1) out vec3 outward;
layout(location = 2) out vec4 paint;
// NVIDIA compiles a shader again if it reads an attribute that the mesh lacks.
#ifdef TEXTURED
layout(location = 3) out vec2 uv;
#endif

void main() {
  point = (model_to_world * vec4(position, 1)).xyz;
  outward = mat3(model_to_world) * normal;
  paint = color;
#ifdef TEXTURED
  uv = base_uv;
#endif
  gl_Position = WorldToClip(point);
}
