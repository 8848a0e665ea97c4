#version 450
#include "scene.glsl"

// Its corner and size, in the view.
uniform vec4 tile;

void main() { gl_Position = ToClip(tile.xy + tile.zw * ivec2(gl_VertexID & 1, gl_VertexID >> 1)); }
