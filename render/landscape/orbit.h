#pragma once

#include <memory>

#include "render/core/movie.h"
#include "render/landscape/land.h"

namespace kiln {

struct Orbit {
  double hour = kDefaultHour;
  // The time of one lap, which starts in the south-east.
  double seconds = 9;
  std::string caption;
};

// An island lies in open sea. Other land, and any on a transparent screen, is a block cut from the earth.
std::unique_ptr<Movie> NewOrbitMovie(gl::Device& device, const Land& land, const Screen& screen,
                                     const Orbit& orbit);

}  // namespace kiln
