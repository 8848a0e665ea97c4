#pragma once

#include "base/progress.h"
#include "render/painted/heights.h"

namespace kiln::painted {

// The terrain's one picture, from its far left: its layers, darkened where the ground hides the sky.
absl::StatusOr<Image> BakeGroundMap(const Town& town, const Heights& heights,
                                    const ProgressCallback& on_progress);

}  // namespace kiln::painted
