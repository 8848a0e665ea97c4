#pragma once

#include <optional>
#include <span>
#include <vector>

namespace kiln::sheets {

// Says how a sheet, which has one rate, shows frames that each last their own time.
struct Cadence {
  double fps;
  // For each of the sheet's frames, the index of the source frame that it shows.
  std::vector<int> picks;
};

// Frames of equal length are each shown once, at `fps` if it is given. Uneven ones keep their total time, and
// are sampled at `fps`, or else at a rate that shows each frame and changes on time, so far as `most_frames`
// allows.
Cadence CadenceOf(std::span<const double> seconds, std::optional<double> fps, int most_frames);

}  // namespace kiln::sheets
