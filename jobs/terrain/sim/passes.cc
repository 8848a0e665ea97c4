#include "jobs/terrain/sim/passes.h"

#include <ctime>

namespace kiln::terrain {

absl::Status RunPass(const World& world, const Rainfall& rainfall, double cutting, const Rect& needed,
                     Ground& ground, Field& flow, Stages& stages, const ProgressCallback& on_progress) {
  DropletPass pass{world.erosion.droplet, Strata(world.erosion.strata, world.site.seed), rainfall.lifetime,
                   ground.UnitsOf(world.site.sea_level_m)};
  pass.settings.erode_rate *= cutting;
  Grid<uint32_t> water = Blank<uint32_t>(ground.units.width, ground.units.height);
  const std::clock_t start = std::clock();
  KILN_ASSIGN_OR_RETURN(const DropletTally tally, Rain(pass, rainfall, needed, ground, water, on_progress));
  stages.Count("droplet_cpu_seconds", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  stages.Count("droplet_steps", static_cast<double>(tally.steps));
  ForEachCell(ground.width, ground.height, [&](int x, int y) {
    flow.at(x, y) += static_cast<float>(water.at(x + Ground::kMargin, y + Ground::kMargin)) / kFlowPerDroplet;
  });
  return absl::OkStatus();
}

}  // namespace kiln::terrain
