// Compares the maps of two sprites from their anchors.
#pragma once

#include "jobs/diff/measure.h"
#include "render/bake/sprite.h"

namespace kiln::diff {

// How one step differs: the worst error of each texel in any map, and the first map that is past the
// tolerance.
struct StepErrors {
  ErrorMap texels;
  const char* map = nullptr;
};

// Compares a window of each frame. The sprites must have the same number of frames.
StepErrors CompareStep(const Sprite& a, const Sprite& b, const Rect& window,
                       const v1::DiffTolerance& tolerance);

inline bool HasSameRanges(const Sprite& a, const Sprite& b) {
  return a.height_range == b.height_range && a.depth_range == b.depth_range;
}

}  // namespace kiln::diff
