#version 450
#include "camera.glsl"
#include "mesh.glsl"

// The position, and the height of the ground there.
layout(location = kCustom) in vec4 corner;

layout(location = 0) out vec4 place;

void main() {
  place = corner;
  gl_Position = WorldToClip(position);
}
