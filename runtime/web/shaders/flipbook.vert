#version 450
// Places the frames of effect sheets, whose table src/effect_quads.js writes.
#include "stage.glsl"

layout(binding = 0) uniform sampler2D quads;

// The quad's corner and its anchor, in pixels.
layout(location = 0) flat out vec4 placing;
// The texel at that corner, its page, and the scale.
layout(location = 1) flat out vec4 source;
// The steps in the atlas that go one across and one down the quad.
layout(location = 2) flat out vec4 steps;
// The anchor's position in the game, and the emission's scale, which is negative if what glows takes no light.
layout(location = 3) flat out vec4 origin;
// The level that each pixel above the anchor gains, the least level that any has, 1 if the sheet stands upright, and 1
// if it has heights.
layout(location = 4) flat out vec4 stance;
// The numbers of the four strongest lights, or -1.
layout(location = 5) flat out ivec4 lamps;
// The levels above the anchor that the least and the greatest of those heights stand for.
layout(location = 6) flat out vec2 height_range;

void main() {
  int first = gl_VertexID / 6 * 7;
  vec4 window = TableAt(quads, first);
  placing = vec4(window.xy, TableAt(quads, first + 1).xy);
  source = TableAt(quads, first + 2);
  steps = TableAt(quads, first + 3);
  origin = TableAt(quads, first + 4);
  stance = TableAt(quads, first + 5);
  height_range = TableAt(quads, first + 1).zw;
  lamps = ivec4(TableAt(quads, first + 6));
  gl_Position = TexelToClip(window.xy + window.zw * CornerOfVertex(gl_VertexID), view_size);
}
