#pragma once

#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Spans each patch of NaN with a smooth surface that meets its rim, as a membrane would. The field must have
// a value somewhere, and no value changes.
void FillVoids(Field& field);

}  // namespace kiln::terrain
