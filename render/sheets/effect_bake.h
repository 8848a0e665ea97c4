// Turns a 3D effect into a flipbook.
#pragma once

#include "base/progress.h"
#include "render/effects/vignette.h"
#include "render/stage/toon_renderer.h"

namespace kiln {

struct SheetBake {
  // If unset, it is 15, or as near below as fits. A loop's is adjusted to give a whole number of frames.
  std::optional<double> fps;
  Setting setting;
  // Of the whole picture.
  int most_width;
  int64_t most_texels;
};

struct BakedSheet {
  // With no glow colours yet.
  SheetOptions options;
  Image picture;
  // 1 where a texel gives its own light.
  Gray8Image glows;
};

// The effect alone, from its spawn or for one lap, with no hit-stop or shake. The picture is empty if it
// draws nothing. OutOfRange, with a message for its user, if it is too large.
absl::StatusOr<BakedSheet> BakeEffect(gl::Device& device, const Vignette& vignette, const SheetBake& bake,
                                      const ProgressCallback& on_progress);

}  // namespace kiln
