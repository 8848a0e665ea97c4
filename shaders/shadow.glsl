// Follows a shadow ray through one cel, between its texels' front and back levels. It needs stage.glsl and cel.glsl, and is
// also GLSL ES.

// The cels before this one are ground.
uniform int first_caster;
// How far a point's row lies below its pixel, for each unit of its level.
uniform float rows_per_level;

const float kNoHit = 1e9;
// A texel's levels are those of subsamples, which stop short of its neighbours'. This many texels more at the back close the
// seams of an open surface.
const float kSeam = 0.5;

// The part of a Cel that a ray needs. A vertex shader passes it on, to save each fragment the fetches.
struct Caster {
  // Its corner and base, in view space.
  vec3 origin;
  // These bound x, y, the level and the row, from that origin.
  vec4 low;
  vec4 high;
  // Its corner in the atlas, its page, and the levels in one step of a sample.
  vec4 source;
};

Caster CasterOf(Cel cel) {
  float seam = kSeam / texels_per_level;
  return Caster(vec3(cel.corner, cel.base), vec4(0, 0, cel.levels.x - seam, cel.rows.x - 1.0),
                vec4(cel.size, cel.levels.y, cel.rows.y + 1.0), vec4(cel.in_atlas, cel.range / 65535.0));
}

vec4 WithRow(vec3 point) { return vec4(point, point.y + rows_per_level * point.z); }

// Returns the part of `span` in which a ray is within the caster's bounds, by the slab method.
vec2 ClipToBounds(Caster caster, vec3 start, vec3 direction, vec2 span) {
  vec4 along = WithRow(direction);
  vec4 reciprocal = 1.0 / mix(along, vec4(1e-6), lessThan(abs(along), vec4(1e-6)));
  vec4 to_low = (caster.low - WithRow(start)) * reciprocal;
  vec4 to_high = (caster.high - WithRow(start)) * reciprocal;
  vec4 enter = min(to_low, to_high);
  vec4 leave = max(to_low, to_high);
  return vec2(max(span.x, max(max(enter.x, enter.y), max(enter.z, enter.w))),
              min(span.y, min(min(leave.x, leave.y), min(leave.z, leave.w))));
}

// Returns how many tiles a solid is from the origin. It stands on the pixel `offset`, between two levels.
float DistanceToSolid(vec2 offset, vec2 levels) {
  vec3 foot = mat3(view_to_game) * vec3(offset, 0);
  vec3 along = view_to_game[2].xyz;
  return length(foot + along * clamp(-dot(foot, along) / dot(along, along), levels.x, levels.y));
}

// Returns the first t within `span` at which start + t * direction, in view space, is inside the caster, or else kNoHit.
// Solids that are less than `clearance` tiles from the start are passed through.
float FirstHit(Caster caster, vec3 start, vec3 direction, vec2 span, float clearance) {
  start -= caster.origin;
  span = ClipToBounds(caster, start, direction, span);
  if (span.x > span.y) return kNoHit;
  // In one stride, the ray moves by at most a texel.
  float stride = 1.0 / max(max(abs(direction.x), abs(direction.y)), 1.0);
  float per_level = 1.0 / (abs(direction.z) < 1e-6 ? 1e-6 : direction.z);
  int last = int(floor(span.y / stride + 0.5));
  for (int i = int(floor(span.x / stride + 0.5)); i <= last; ++i) {
    float t = float(i) * stride;
    vec2 texel = floor(start.xy + t * direction.xy);
    vec2 inside = clamp(texel, vec2(0), caster.high.xy - 1.0);
    uvec2 solid = texelFetch(solids, ivec3(caster.source.xyz) + ivec3(inside, 0), 0).yx;
    vec2 levels = vec2(solid) * caster.source.w - vec2(kSeam / texels_per_level, 0) - start.z;
    float enter = max(min(levels.x * per_level, levels.y * per_level), span.x);
    float leave = min(max(levels.x * per_level, levels.y * per_level), span.y);
    if (texel != inside || solid.x > solid.y || max(enter, t - 0.5 * stride) > min(leave, t + 0.5 * stride)) continue;
    if (clearance > 0.0 && DistanceToSolid(t * direction.xy, levels) <= clearance) continue;
    return enter >= t - 0.5 * stride ? enter : min(t, leave);
  }
  return kNoHit;
}
