#include "image/color.h"

#include "base/srgb.h"

namespace kiln {

SrgbTables::SrgbTables() {
  size_t step = 0;
  for (int level = 0; level < 256; ++level) {
    linear_[level] = static_cast<float>(SrgbToLinear(level / 255.0));
    const double next_level_from = SrgbToLinear((level + 0.5) / 255.0) * kSteps;
    for (; step < levels_.size() && static_cast<double>(step) < next_level_from; ++step)
      levels_[step] = level;
  }
}

const SrgbTables kSrgb;

}  // namespace kiln
