#pragma once

#include "base/progress.h"
#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Cuts a network of river valleys into `heights`, a grid of any size that covers the site, while uplift
// raises the land in proportion to its first height.
absl::Status CutValleys(const StreamPowerSettings& settings, const StrataSettings& strata, const Site& site,
                        Field& heights, const ProgressCallback& on_progress);

}  // namespace kiln::terrain
