#pragma once

#include <memory>

#include "render/painted/journey.h"
#include "render/stage/movie.h"

namespace kiln::painted {

struct Direction {
  // If set, the camera holds this magnet's shot, and the traveller stands on it.
  const Magnet* shot = nullptr;
  // From 0 to 1. Several are spread evenly from the start to the end, and eased between.
  std::vector<double> reveal;
  double start_seconds = 0;
  double end_seconds = 9;
};

// The set and the journey must outlive the movie.
absl::StatusOr<std::unique_ptr<Movie>> NewTownMovie(gl::Device& device, const Set& set, Image ground_map,
                                                    const Journey& journey, const Direction& direction,
                                                    const Screen& screen);

}  // namespace kiln::painted
