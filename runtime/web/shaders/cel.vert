#version 450
#include "stage.glsl"
#include "cel.glsl"

// The offset from a pixel to its texel in the atlas, the page, and where the tints start.
layout(location = 0) flat out ivec4 source;
// The base and range of the levels, the emission's scale, and how ragged the edge is.
layout(location = 1) flat out vec4 look;
// The id, and the bits of the neighbours.
layout(location = 2) flat out ivec2 marks;

void main() {
  Cel cel = CelAt(gl_VertexID / 6);
  source = ivec4(cel.in_atlas - ivec3(cel.corner, 0), cel.tints);
  look = vec4(cel.base, cel.range, cel.emissive_scale, cel.ragged);
  marks = ivec2(cel.id, cel.neighbours);
  gl_Position = TexelToClip(cel.corner + cel.size * CornerOfVertex(gl_VertexID), view_size);
}
