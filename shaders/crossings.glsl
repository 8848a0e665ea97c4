// Every place where a bake's rays cross the surface, as a linked list for each ray. See render/bake/peel.h.

struct Crossing {
  // One more than the index of the ray's next crossing, or 0.
  uint next;
  float depth;
  // Four times the shell's number, plus 2 if the shell is closed, plus 1 if the face is seen from outside.
  uint marks;
};

layout(std430, binding = 0) buffer CrossingList {
  // The count goes on rising when the list is full.
  uint crossing_count;
  uint row_length;
  // Whether bake_peel.comp has met more crossings than it can take.
  uint needs_cpu_peel;
  Crossing crossings[];
};

layout(std430, binding = 1) buffer FirstCrossings { uint first_crossings[]; };
