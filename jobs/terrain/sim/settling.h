#pragma once

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Droplets lay sediment a cell at a time, which leaves fans speckled. This lets the ground creep wherever it
// has risen since `before`, and leaves bare rock crisp. What leaves a cell enters another.
void SettleSediment(float cell_m, const Field& before, Field& heights);

}  // namespace kiln::terrain
