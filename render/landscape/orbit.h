#pragma once

#include <memory>

#include "render/landscape/land.h"
#include "render/stage/movie.h"

namespace kiln {

struct Orbit {
  double hour = 12;
  // Of one lap, which starts in the south-east.
  double seconds = 9;
  std::string caption;
};

// An island lies in open sea. Other land, and all on a transparent screen, is a block cut from the earth.
absl::StatusOr<std::unique_ptr<Movie>> NewOrbitMovie(gl::Device& device, const Land& land,
                                                     const Screen& screen, const Orbit& orbit);

}  // namespace kiln
