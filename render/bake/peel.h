// Finds back heights for --back-mode peel, as the point where each ray leaves its first solid.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

// A place where a ray crosses the surface, as shaders/bake.frag records it.
struct Crossing {
  uint32_t subsample;
  // A greater depth is nearer the viewer.
  float depth;
  // Twice the shell's number, plus 1 if the face is seen from outside.
  uint32_t shell_and_side;
};

// Sets `back` for each subsample that has crossings, which may come in any order. Shells that overlap, or
// whose gap in depth is under `touching`, are one solid. A sheet has no thickness. `closed` is by shell.
void PeelFirstSolids(std::span<Crossing> crossings, const std::vector<bool>& closed, float touching,
                     std::vector<float>& back);

}  // namespace kiln
