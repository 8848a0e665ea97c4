#version 450
// Covers a rectangle of the picture, for gl::Pass::DrawRectangle.
#include "camera.glsl"

// The top left and bottom right corners, in pixels.
uniform vec4 corners;

void main() {
  vec2 corner = mix(corners.xy, corners.zw, bvec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = PixelToClip(clamp(corner, vec2(0), window_size), 0.5);
}
