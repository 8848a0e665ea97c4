#version 450
#include "toon.glsl"

// The top left and the bottom right, in the picture.
uniform vec4 corners;

void main() {
  vec2 corner = mix(corners.xy, corners.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = vec4(2 * corner / view.zw - 1, 0.5, 1);
}
