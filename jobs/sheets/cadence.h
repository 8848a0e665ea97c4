#pragma once

#include <optional>
#include <span>
#include <vector>

namespace kiln::sheets {

// Frames that each last their own time, as a sheet's one rate can show them.
struct Cadence {
  double fps;
  // The frame that each of the sheet's shows.
  std::vector<int> picks;
};

// Even times keep their frames, at `fps` if it is given. Uneven ones keep their whole length: at `fps`, or at
// a rate that shows each frame and changes on time, so far as `most_frames` allow.
Cadence CadenceOf(std::span<const double> seconds, std::optional<double> fps, int most_frames);

}  // namespace kiln::sheets
