#include "jobs/terrain/sim/brief.h"

#include "jobs/terrain/sim/resample.h"

namespace kiln::terrain {

Field Brief::MaskOn(const MaskFile& file, const Window& window) const {
  if (file.path.empty()) return {};
  Field mask = Stretched(masks.at(file.path), window);
  // Filtering leaves white a little short of 1, and black a little above 0.
  ForEachCell(mask.width, mask.height,
              [&](int x, int y) { mask.at(x, y) = Saturate(1.002F * mask.at(x, y) - 0.001F); });
  return mask;
}

}  // namespace kiln::terrain
