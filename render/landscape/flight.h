#pragma once

#include <memory>

#include "render/core/movie.h"
#include "render/landscape/land.h"

namespace kiln {

// A point is two shares of the map's width from its north-west corner, and metres above the ground or water.
struct FlightPath {
  // The camera passes these at an even speed. With only one, it stands and turns slowly to the right.
  std::vector<glm::dvec3> eyes;
  // If unset, it looks the way that it goes, or from a stand at the middle of the map.
  std::optional<glm::dvec3> target;
  double width_m = 1;
  double hour = kDefaultHour;
  double seconds = 9;
  std::string caption;
};

std::unique_ptr<Movie> NewFlightMovie(gl::Device& device, Land land, const Screen& screen,
                                      const FlightPath& flight);

}  // namespace kiln
