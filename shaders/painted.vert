#version 450
#include "camera.glsl"
#include "mesh.glsl"

// How far water has drifted.
uniform vec2 uv_offset;

layout(location = 0) out vec2 uv;

void main() {
  uv = base_uv + uv_offset;
  gl_Position = WorldToClip(position);
}
