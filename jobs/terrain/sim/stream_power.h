#pragma once

#include "base/progress.h"
#include "formats/world/settings.h"
#include "jobs/terrain/sim/guides.h"

namespace kiln::terrain {

// What is the same for stream power on every grid of a world.
struct Orogeny {
  StreamPowerSettings settings;
  StrataSettings strata;
  Site site;
  // The height of the lowest land, and that of the highest above it.
  float base_m;
  float relief_m;
  // A file's rivers do not silt their valleys up, and its shape is held cell by cell.
  bool is_file = false;
};

// Cuts a network of river valleys into `heights`, a grid that covers the site, while uplift raises the land
// in proportion to the guides' target. If `shape` is given, it is a smaller grid, and the land keeps that
// shape.
absl::Status CutValleys(const Orogeny& orogeny, const Guides& guides, int steps, const Field* shape,
                        Field& heights, const ProgressCallback& on_progress);

// Enlarges eroded land to the size of the guides, and adds some of the detail that its own target lacked.
Field EnlargeValleys(const Field& eroded, const Field& its_target, const Guides& guides, const Site& site);

// Cuts channels a few cells wide through whatever dams a valley, such as the droplets' fans.
void BreachDams(const Site& site, const Guides& guides, Field& heights);

}  // namespace kiln::terrain
