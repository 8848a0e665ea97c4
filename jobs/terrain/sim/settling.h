#pragma once

#include "jobs/terrain/sim/ground.h"

namespace kiln::terrain {

// Droplets lay sediment a cell at a time, which leaves fans speckled. This lets the ground creep wherever it
// has risen above `before`, and leaves bare rock crisp. Mass is conserved exactly, and the margin is spoilt.
void SettleSediment(const Field& before, Ground& ground);

}  // namespace kiln::terrain
