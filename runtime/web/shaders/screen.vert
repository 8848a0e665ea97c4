#version 450
// Covers the whole target with one quad.
#include "stage.glsl"

void main() { gl_Position = TexelToClip(CornerOfVertex(gl_VertexID), vec2(1)); }
