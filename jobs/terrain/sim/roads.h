#pragma once

#include "jobs/terrain/sim/brief.h"
#include "jobs/terrain/sim/rivers.h"
#include "jobs/terrain/sim/road_network.h"

namespace kiln::terrain {

// The coarse grid, as a road's surveyor sees it.
struct Country {
  Country(const Site& grid, const Field& land, const Waters& waters, const Field& land_wear,
          const RoadNetwork& earlier, float road_width);

  Site site;
  const Field& heights;
  // The surface of any water at or next to a cell, or minus infinity.
  Field water;
  // These are 1 where there is such water, and the higher of it and the ground.
  Field wet;
  Field surface;
  // A road cuts nothing where this is 0. It may be empty.
  const Field& wear;
  const RoadNetwork& roads;
};

// Finds a route through a road's places, and its levels. Returns nothing after adding a fault.
std::optional<Line> SurveyRoad(Feature road, const Country& country, std::vector<Fault>& faults);

}  // namespace kiln::terrain
