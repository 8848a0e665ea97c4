#version 450
// Covers each cel's shadow in a map of parallel rays. A ray is named by the texel where it meets the ground, so a point of
// map space is that texel and a height.
#include "stage.glsl"
#include "cel.glsl"
#include "shadow.glsl"

uniform mat4 view_to_map;
uniform vec2 map_size;

layout(location = 0) flat out vec4 caster_origin;
layout(location = 1) flat out vec4 caster_low;
layout(location = 2) flat out vec4 caster_high;
layout(location = 3) flat out vec4 caster_source;

// What stands higher than this has no contact shadow.
const float kOnTheGround = 0.5;

void main() {
  Cel cel = CelAt(first_caster + gl_VertexID / 6);
  Caster caster = CasterOf(cel);
  caster_origin = vec4(caster.origin, cel.z);
  caster_low = caster.low;
  caster_high = caster.high;
  caster_source = caster.source;

  // An upright thing fits tightly in a box of x, row and level. These are that box's edges in the map.
  mat3 edges = mat3(view_to_map) * mat3(1, 0, 0, 0, 1, 0, 0, -rows_per_level, 1);
  vec3 half_size = 0.5 * (caster.high - caster.low).xwz;
  vec2 centre = (view_to_map * vec4(caster.origin, 1)).xy + (edges * (caster.low.xwz + half_size)).xy;
  // The quad lies along the shadow, since a low sun's is long and thin.
  vec2 along = normalize(edges[2].xy + vec2(1e-3, 0));
  vec2 across = vec2(-along.y, along.x);
  vec2 extent = vec2(dot(abs(vec3(along, 0) * edges), half_size), dot(abs(vec3(across, 0) * edges), half_size)) + 1.0;
  vec2 corner = (2.0 * CornerOfVertex(gl_VertexID) - 1.0) * extent;
  bool casts = cel.casts_shadow;
#ifdef CONTACT
  casts = casts && abs(cel.z) < kOnTheGround;
#endif
  gl_Position = casts ? TexelToClip(centre + corner.x * along + corner.y * across, map_size) : vec4(0, 0, 0, 1);
}
