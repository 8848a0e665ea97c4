#version 450
// Walks one of a lamp's lines in each group, as Caster in render/scene/lamp_map.cc does.
#include "lamp_map.glsl"

const int kThreads = 32;
layout(local_size_x = kThreads) in;
// The back and front heights of the cels' texels.
layout(binding = 0) uniform sampler2D solids;
layout(binding = 0, r16ui) uniform writeonly uimage2D map;

uniform int caster_count;
uniform vec2 reach;
uniform float px_per_unit;
uniform float clearance;

// This matches CasterPlace in render/scene/lamp_map.cc.
struct CasterPlace {
  vec2 lamp;
  ivec2 size;
  ivec2 in_atlas;
  float foot;
  float unused;
};

layout(std430, binding = 0) readonly buffer Casters { CasterPlace casters[]; };

shared uint bins[kBins];

void Block(CasterPlace caster, vec2 stride, float along) {
  vec2 at = caster.lamp + stride * along;
  if (any(lessThan(at, vec2(0))) || any(greaterThanEqual(ivec2(at), caster.size))) return;
  vec2 solid = texelFetch(solids, caster.in_atlas + ivec2(at), 0).xy;
  float back = caster.foot + solid.x * px_per_unit - 0.5;
  float front = caster.foot + solid.y * px_per_unit;
  if (solid.y < solid.x) return;
  if (along <= 2 * clearance && IsNearLamp(stride.x * along, stride.y * along, back, front, clearance)) return;
  int last = BinOf(front, along - (front < 0 ? -0.5 : 0.5));
  for (int bin = BinOf(back, along + (back < 0 ? -0.5 : 0.5)); bin <= last; ++bin) atomicMin(bins[bin], uint(along));
}

void main() {
  int thread = int(gl_LocalInvocationID.x);
  int row = int(gl_WorkGroupID.x);
  int side = row / kLinesPerSide;
  vec2 stride = vec2(side % 2 == 0 ? 1 : -1, SlopeOf(row % kLinesPerSide));
  if (side >= 2) stride = stride.yx;

  for (int bin = thread; bin < kBins; bin += kThreads) bins[bin] = 0xFFFFu;
  barrier();
  for (int i = 0; i < caster_count; ++i) {
    vec2 to_start = -casters[i].lamp / stride;
    vec2 to_end = (vec2(casters[i].size) - casters[i].lamp) / stride;
    vec2 enter = min(to_start, to_end);
    vec2 leave = max(to_start, to_end);
    int far = int(clamp(min(leave.x, leave.y) + 1, 0.0, reach[side / 2]));
    int near = int(clamp(max(enter.x, enter.y), 1.0, 65535.0));
    for (int along = near + thread; along <= far; along += kThreads) Block(casters[i], stride, float(along));
  }
  barrier();
  for (int bin = thread; bin < kBins; bin += kThreads) imageStore(map, ivec2(bin, row), uvec4(bins[bin]));
}
