// The view of a stage, which is a scene that is drawn wholly on the GPU, as the web runtime does. This file is also GLSL ES.
//
// A point of view space is a pixel and a level, which orders the points on that pixel: the greatest is the nearest. A level
// is a height, unless the view is too flat for that, and then it is a depth. View space is linear in game space, so every
// pass serves every projection.

uniform mat4 game_to_view;
uniform mat4 view_to_game;
uniform vec2 view_size;
// The unit vector that points back along the view.
uniform vec3 view_ray;
uniform float texels_per_level;
// The least and greatest level in view, with a margin.
uniform vec2 level_range;

vec3 GameToView(vec3 point) { return (game_to_view * vec4(point, 1.0)).xyz; }
vec3 ViewToGame(vec3 point) { return (view_to_game * vec4(point, 1.0)).xyz; }
float DepthOfLevel(float level) { return (level - level_range.x) / (level_range.y - level_range.x); }
vec4 TexelToClip(vec2 texel, vec2 size) { return vec4(2.0 * texel / size - 1.0, 0.5, 1.0); }

// GLSL ES 3.00 has no unpackUnorm4x8.
vec4 UnpackBytes(uint word) { return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / 255.0; }
uint PackBytes(vec3 shares) { return uint(dot(floor(clamp(shares, 0.0, 1.0) * 255.0 + 0.5), vec3(1, 256, 65536))); }

// A table is a list of vec4s, which fills the rows of a texture.
const int kTableWidth = 1024;
vec4 TableAt(sampler2D table, int index) { return texelFetch(table, ivec2(index % kTableWidth, index / kTableWidth), 0); }

// Quads have no vertex buffer. Each is six vertices, and this returns a vertex's corner of the unit square.
vec2 CornerOfVertex(int vertex) { return vec2(ivec2(0x32, 0x2C) >> (vertex % 6) & 1); }

// What is nearest to the viewer at a pixel, as far as shadows and outlines need it.
struct Geometry {
  bool covered;
  float level;
  // It is 0 for ground.
  uint id;
  // It is not quite of unit length, as it was kept in bytes.
  vec3 normal;
};

uvec4 PackGeometry(float level, uint id, uint normal) { return uvec4(floatBitsToUint(level), id, normal, 1); }

Geometry UnpackGeometry(uvec4 texel) {
  bool covered = texel.w != 0u;
  return Geometry(covered, covered ? uintBitsToFloat(texel.x) : level_range.x, texel.y, UnpackBytes(texel.z).xyz * 2.0 - 1.0);
}

// Returns where a pixel's shadow rays start, `lift` texels off its surface. Ground casts no shadow, so it needs no lift.
vec3 ProbeOf(vec2 pixel, Geometry geometry, float lift) {
  float tiles = geometry.id == 0u ? 0.0 : lift / texels_per_level;
  return vec3(pixel, geometry.level) + mat3(game_to_view) * normalize(geometry.normal) * tiles;
}

// A sun map holds heights as depths, within this many tiles of the ground.
const float kSunMapHeights = 1024.0;
float SunDepthOf(float z) { return 0.5 + z / (2.0 * kSunMapHeights); }
