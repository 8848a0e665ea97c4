#version 450

// A place, and the height of the ground there.
layout(location = 0) in vec4 corner;

uniform mat4 land_to_clip;

layout(location = 0) out vec4 place;

void main() {
  place = corner;
  gl_Position = land_to_clip * vec4(corner.xyz, 1);
}
