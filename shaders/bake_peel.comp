#version 450
// Finds the depth at which each ray leaves its first solid, by the rules of render/bake/peel.cc.
#include "crossings.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) uniform writeonly image2D backs;

uniform vec2 size;
uniform float touching;

const int kMostCrossings = 48;
// This ray's crossings, nearest first.
float depths[kMostCrossings];
uint marks[kMostCrossings];
int count = 0;

int SideOf(uint mark) { return int(mark & 1u) * 2 - 1; }

void Insert(float depth, uint mark) {
  int i = count++;
  for (; i > 0 && (depths[i - 1] < depth || (depths[i - 1] == depth && SideOf(marks[i - 1]) < SideOf(mark))); --i) {
    depths[i] = depths[i - 1];
    marks[i] = marks[i - 1];
  }
  depths[i] = depth;
  marks[i] = mark;
}

// Returns 1 if that crossing takes the ray into its shell, -1 if it takes it out, and otherwise 0.
int StepAt(int i) {
  // The number of the shell's crossings, and the sum of their sides.
  ivec2 total = ivec2(0);
  ivec2 before = ivec2(0);
  for (int j = 0; j < count; ++j) {
    if (j == i) before = total;
    if (marks[j] >> 1 == marks[i] >> 1) total += ivec2(1, SideOf(marks[j]));
  }
  if (total.y == 0) return int(before.y + SideOf(marks[i]) != 0) - int(before.y != 0);
  bool by_parity = (marks[i] & 2u) != 0 && total.x % 2 == 0;
  return by_parity ? 1 - 2 * (before.x % 2) : 0;
}

void main() {
  uvec2 place = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(place, uvec2(size)))) return;
  uint link = first_crossings[place.y * row_length + place.x];
  for (; link != 0 && count < kMostCrossings; link = crossings[link - 1].next)
    Insert(crossings[link - 1].depth, crossings[link - 1].marks);
  if (link != 0 || crossing_count > uint(crossings.length())) needs_cpu_peel = 1;

  float back = count == 0 ? 1.0 : depths[0];
  for (int i = 0, shells_inside = 0; i < count && (shells_inside > 0 || depths[i] >= back - touching); ++i) {
    back = depths[i];
    shells_inside += StepAt(i);
  }
  imageStore(backs, ivec2(place), vec4(back));
}
