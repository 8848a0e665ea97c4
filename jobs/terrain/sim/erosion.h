#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/stages.h"
#include "jobs/terrain/sim/traces.h"

namespace kiln::terrain {

// Stream power and the coarse droplets run on a smaller grid, whose change is then applied to `heights`. The
// fine droplets and thermal weathering follow. Stream power raises no land above `ceiling_m`.
absl::Status Erode(const ErosionSettings& settings, const Site& site, double ceiling_m, Field& heights,
                   Traces& traces, Stages& stages);

}  // namespace kiln::terrain
