#version 450
// Covers the pixels that each cel could hide from each lamp. On the screen, those lie in a wedge behind the cel. Each lamp
// has a tile of one mask, so one call draws every pair.
#include "stage.glsl"
#include "cel.glsl"
#include "shadow.glsl"

const int kMaxShadowedLamps = 32;
uniform int lamp_count;
// Each lamp's place in view space, and its size.
uniform vec4 lamp_places[kMaxShadowedLamps];
// The first pixel that it can light, and the one past the last.
uniform vec4 lamp_areas[kMaxShadowedLamps];
// The offset from a pixel to its texel of the mask, and the lamp's range.
uniform vec3 lamp_tiles[kMaxShadowedLamps];
uniform vec2 mask_size;

layout(location = 0) flat out vec3 caster_origin;
layout(location = 1) flat out vec4 caster_low;
layout(location = 2) flat out vec4 caster_high;
layout(location = 3) flat out vec4 caster_source;
layout(location = 4) flat out vec4 lamp;
layout(location = 5) flat out vec4 area;
layout(location = 6) flat out vec3 tile;

// A pixel's probe lies at most this many texels from it.
const float kProbeMargin = 3.0;
// A wedge that is wider than this slope on either side would be larger than the lamp's whole area.
const float kWidestWedge = 3.0;

// Returns a corner of a quad that covers what lies behind a rectangle, which is given from the lamp.
vec2 CornerOfWedge(vec2 low, vec2 high, vec2 corner) {
  vec4 xs = vec4(low.x, high.x, low.x, high.x);
  vec4 ys = vec4(low.yy, high.yy);
  vec2 along = normalize(low + high + vec2(1e-3, 0));
  vec4 runs = xs * along.x + ys * along.y;
  vec4 slopes = (ys * along.x - xs * along.y) / max(runs, 1e-3);
  float near = min(min(runs.x, runs.y), min(runs.z, runs.w));
  float least = min(min(slopes.x, slopes.y), min(slopes.z, slopes.w));
  float most = max(max(slopes.x, slopes.y), max(slopes.z, slopes.w));
  if (near < 1.0 || max(-least, most) > kWidestWedge) return mix(area.xy, area.zw, corner);
  mat3 rows = transpose(mat3(game_to_view));
  float far = max(near, tile.z * length(rows[0] * along.x + rows[1] * along.y));
  return lamp.xy + mix(near, far, corner.x) * (along + mix(least, most, corner.y) * vec2(-along.y, along.x));
}

// Returns how many tiles the lamp is from a caster's box of x, row and level, whose axes are square in the game.
float DistanceToBounds(Caster caster) {
  vec3 place = WithRow(lamp.xyz - caster.origin).xwz;
  vec3 gap = place - clamp(place, caster.low.xwz, caster.high.xwz);
  return length(mat3(view_to_game) * vec3(gap.x, gap.y - rows_per_level * gap.z, gap.z));
}

void main() {
  int pair = gl_VertexID / 6;
  Cel cel = CelAt(first_caster + pair / lamp_count);
  Caster caster = CasterOf(cel);
  caster_origin = caster.origin;
  caster_low = caster.low;
  caster_high = caster.high;
  caster_source = caster.source;
  lamp = lamp_places[pair % lamp_count];
  area = lamp_areas[pair % lamp_count];
  tile = lamp_tiles[pair % lamp_count];

  vec2 low = cel.corner - lamp.xy - kProbeMargin;
  vec2 pixel = CornerOfWedge(low, low + cel.size + 2.0 * kProbeMargin, CornerOfVertex(gl_VertexID));
  bool casts = cel.casts_shadow && DistanceToBounds(caster) < tile.z;
  gl_Position = casts ? TexelToClip(pixel + tile.xy, mask_size) : vec4(0, 0, 0, 1);
}
