// The half of a world that needs the whole map: its valleys, water and roads, on the coarse grid. All that is
// finer depends only on what is near, so any window of the world can be built from the same window of this.
#pragma once

#include <array>

#include "jobs/terrain/sim/brief.h"
#include "jobs/terrain/sim/lakes.h"
#include "jobs/terrain/sim/stages.h"
#include "jobs/terrain/sim/traces.h"

namespace kiln::terrain {

struct Basis {
  // Returns every field, to store them all alike.
  template <typename Self>
  static auto FieldsOf(Self& basis) {
    return std::array{&basis.heights,     &basis.traces.change, &basis.traces.flow, &basis.burial,
                      &basis.wear,        &basis.rockiness,     &basis.inland,      &basis.cliffs,
                      &basis.lake_levels, &basis.lake_depths,   &basis.shore,       &basis.wetness};
  }

  Window window;
  // Any field but this may be empty, if the world has no use for it.
  Field heights;
  Traces traces;
  // How much of the source's finer detail is hidden, and the factor for finer erosion.
  Field burial;
  Field wear;
  // How much of the crags and ledges each cell gets, from 0 to 1.
  Field rockiness;
  // The metres inland from the shore that the waves leave, and how much of a cliff that shore is, from 0
  // to 1.
  Field inland;
  Field cliffs;
  // A cell's lake's level, and its depth there. On dry land, the depth is not above 0.
  Field lake_levels;
  Field lake_depths;
  // The metres from the sea or a lake, and the wetness, for the rules of paint.
  Field shore;
  Field wetness;

  std::vector<Lake> lakes;
  std::vector<Line> rivers;
  std::vector<Line> roads;
  float lowest_m = 0;
  float highest_m = 0;
  float spawn_m = 0;
};

// If a feature cannot hold, it adds to `faults`, and the result is of no use.
absl::StatusOr<Basis> BuildBasis(const Brief& brief, Stages& stages, std::vector<Fault>& faults);

}  // namespace kiln::terrain
