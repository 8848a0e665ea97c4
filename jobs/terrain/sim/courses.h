// The designer's rivers and canyons, and a river out of each of their lakes that has none. They are planned
// once, on a grid of a fixed size, so they are the same at any resolution, and the finer grids' valleys drain
// to them.
#pragma once

#include <optional>

#include "jobs/terrain/sim/brief.h"
#include "jobs/terrain/sim/guides.h"
#include "jobs/terrain/sim/lines.h"

namespace kiln::terrain {

// It falls all the way to the sea, the map's edge, a lake or an earlier course.
struct Course {
  // For a lake's own outflow, this is the lake.
  const Feature* feature;
  // Its place in the order of planning, by which a tributary names it.
  size_t number;
  Line line;
  // The lakes that it leaves and ends in, or null.
  const Feature* from = nullptr;
  const Feature* into = nullptr;
  // The number of the course that it ends in.
  std::optional<size_t> joins;
};

// `land` is a grid that has every feature but these. The courses are returned from the highest spring down.
std::vector<Course> PlanCourses(const World& world, const Field& land, std::vector<Fault>& faults);

// Gives each course a valley or a canyon, and makes it an outlet.
void GuideAlong(std::span<const Course> courses, const Site& site, Guides& guides);

}  // namespace kiln::terrain
