#version 450
#include "camera.glsl"
#include "mesh.glsl"

// The offset from a pixel to its texel in the atlas, the height of the sprite's origin, and its height range.
layout(location = kCustom) in vec4 sprite_placing;
// The emission's scale, the sprite's id or 0 for ground, how ragged its edge is, and the bits of its neighbours.
layout(location = kCustom + 1) in vec4 sprite_look;

layout(location = 0) flat out vec4 placing;
layout(location = 1) flat out vec4 look;

void main() {
  placing = sprite_placing;
  look = sprite_look;
  gl_Position = PixelToClip(position.xy, 0.5);
}
