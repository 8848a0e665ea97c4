#pragma once

#include "jobs/terrain/sim/ground.h"

namespace kiln::terrain {

// The ground this many cells away can still affect a cell.
inline constexpr int kSettlingReach = 6;

// Smooths the speckle that droplets leave by laying sediment a cell at a time. The ground creeps wherever it
// has risen above `before`, and bare rock stays crisp. Mass is conserved exactly. The margin is overwritten.
void SettleSediment(const Field& before, Ground& ground);

}  // namespace kiln::terrain
