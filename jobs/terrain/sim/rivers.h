#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Returns how much of each cell is river. Rivers follow the land's drainage, and widen with their catchments.
Gray8Image TraceRivers(const Site& site, const Field& heights);

}  // namespace kiln::terrain
