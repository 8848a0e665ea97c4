#pragma once

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Droplets lay sediment a cell at a time, which leaves fans speckled. This lets the ground creep wherever
// `laid`, in metres, shows fresh sediment, and leaves bare rock crisp. What leaves a cell enters another.
// `laid` is used up as working memory.
void SettleSediment(float cell_m, Field laid, Field& heights);

}  // namespace kiln::terrain
