#version 450
#include "scene.glsl"

layout(location = 0) in vec2 corner;
// From the view to the atlas, the origin's height, and the height range.
layout(location = 1) in vec4 piece_placing;
// The emission's scale, the sprite's id or 0 for ground, how ragged its edge is, and the bits of its neighbours.
layout(location = 2) in vec4 piece_look;

layout(location = 0) flat out vec4 placing;
layout(location = 1) flat out vec4 look;

void main() {
  placing = piece_placing;
  look = piece_look;
  gl_Position = ToClip(corner);
}
