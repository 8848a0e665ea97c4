#pragma once

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// What erosion records for the maps. Both fields are empty if it was disabled.
struct Traces {
  // Metres that droplets and weathering laid down, or took away if negative.
  Field change;
  // How many droplets passed, each counted by the water that it had left.
  Field flow;
};

}  // namespace kiln::terrain
