// The half of a world that is local: any window of it, at full resolution.
#pragma once

#include "jobs/terrain/sim/basis.h"

namespace kiln::terrain {

// A road's surface and its bridges have these values in Patch::roads, which is 0 elsewhere.
inline constexpr uint8_t kRoadLevel = 255;
inline constexpr uint8_t kBridgeLevel = 128;

struct Patch {
  Window window;
  // The heights are in metres, within the world's range.
  Field heights;
  Traces traces;
  // The surface of the sea, a lake or a river, or minus infinity where it is dry.
  Field water;
  // It is empty if the world has no road.
  Gray8Image roads;
};

// Returns the heights with lakes and rivers filled to their surfaces.
Field SurfaceOf(const Patch& patch, float sea_level_m);

// Returns the window of each grid that building `wanted` reads: first the basis's, and then each fine pass's.
std::vector<Window> WindowsFor(const World& world, int coarse_side, const Window& wanted);

// Builds a window of a grid of any size. The basis must cover the first of the WindowsFor it. The result is
// the same, to the bit, as that part of any larger window.
absl::StatusOr<Patch> BuildPatch(const Brief& brief, const Basis& basis, const Window& wanted,
                                 Stages& stages);

}  // namespace kiln::terrain
