#pragma once

#include <memory>

#include "render/core/movie.h"
#include "render/painted/journey.h"

namespace kiln::painted {

struct TownMovieOptions {
  // If set, the camera holds this magnet's shot, and the traveller stands on it.
  const Magnet* shot = nullptr;
  // How far the camera swings round, from 0 to 1. Several values are spaced evenly in time, with easing.
  std::vector<double> reveal;
  double start_seconds = 0;
  double end_seconds = 9;
};

// Draws a town in sRGB, as its paintings are. The set and the journey must outlive the movie.
std::unique_ptr<Movie> NewTownMovie(gl::Device& device, const Set& set, Image ground_map,
                                    const Journey& journey, const TownMovieOptions& options,
                                    const Screen& screen);

}  // namespace kiln::painted
