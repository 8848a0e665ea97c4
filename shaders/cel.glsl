// The cels of a stage: each is one frame of a sprite, at its place in the view. It needs stage.glsl, and is also GLSL ES.

layout(binding = 0) uniform sampler2D cels;
// The atlas's pages, as the 16-bit levels at which each texel's ray enters and leaves its object. A texel that casts no
// shadow leaves before it enters.
layout(binding = 1) uniform usampler2DArray solids;

struct Cel {
  vec2 corner;
  vec2 size;
  ivec3 in_atlas;
  // Where its tints start in their table, or -1.
  int tints;
  // The levels that its samples of 0 and 65535 stand for are `base` and `base` + `range`.
  float base;
  float range;
  float emissive_scale;
  uint id;
  // These bound its solids, from its corner and base. A row is where the ground beneath a point lies on the screen.
  vec2 levels;
  vec2 rows;
  // The height of its origin.
  float z;
  bool casts_shadow;
  // For ground, how ragged its edge is, and the bits of its neighbours.
  float ragged;
  int neighbours;
};

Cel CelAt(int index) {
  vec4 window = TableAt(cels, 5 * index);
  vec4 source = TableAt(cels, 5 * index + 1);
  vec4 look = TableAt(cels, 5 * index + 2);
  vec4 bounds = TableAt(cels, 5 * index + 3);
  vec4 rest = TableAt(cels, 5 * index + 4);
  return Cel(window.xy, window.zw, ivec3(source.xyz), int(source.w), look.x, look.y, look.z, uint(look.w), bounds.xy,
             bounds.zw, rest.x, rest.y > 0.0, rest.z, int(rest.w));
}
