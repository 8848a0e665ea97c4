#pragma once

#include "jobs/terrain/sim/ground.h"

namespace kiln::terrain {

// Smooths the speckle that droplets leave by laying sediment a cell at a time. The ground creeps wherever it
// has risen above `before`, and bare rock stays crisp. Mass is conserved exactly. The margin is overwritten.
void SettleSediment(const Field& before, Ground& ground);

}  // namespace kiln::terrain
