#pragma once

#include "base/progress.h"
#include "render/painted/heights.h"

namespace kiln::painted {

// Paints the terrain's layers into one picture, with ambient occlusion. Its first texel is at the far left.
absl::StatusOr<Image> BakeGroundMap(const Town& town, const Heights& heights,
                                    const ProgressCallback& on_progress);

}  // namespace kiln::painted
