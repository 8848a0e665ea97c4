#pragma once

#include "jobs/terrain/sim/courses.h"
#include "jobs/terrain/sim/stages.h"

namespace kiln::terrain {

// The land on the coarse grid, before any droplet has fallen.
struct Valleys {
  Field heights;
  Guides guides;
  std::vector<Course> courses;
  // Whether stream power has run, and so left no depression but those that the guides keep.
  bool drains = false;
};

// Takes the land through each of the ValleySides, adding the next order of tributaries on each.
absl::StatusOr<Valleys> FormValleys(const Brief& brief, Stages& stages, std::vector<Fault>& faults);

}  // namespace kiln::terrain
