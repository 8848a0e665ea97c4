// Turns a 3D effect into a flipbook.
#pragma once

#include "base/progress.h"
#include "render/effects/vignette.h"
#include "render/toon/toon_movie.h"

namespace kiln {

struct SheetBake {
  // If unset, the rate is 15, or as near below as fits. A loop's rate is adjusted to give whole frames.
  std::optional<double> fps;
  StageOptions stage;
  // With 0, there is one row, which heads right on the screen.
  int facings = 0;
  bool has_heights = false;
  // The limits on the size of the whole picture.
  int most_width;
  int64_t most_texels;
};

struct BakedSheet {
  // Its options list no glow colours yet.
  Sheet sheet;
  // This is 1 where a texel gives its own light.
  Gray8Image glows;
};

// Draws the effect alone, or the part that its spawn names, with no hit-stop or shake. The picture is empty
// if it draws nothing. Returns OutOfRange, with a message for its user, if it is too large.
absl::StatusOr<BakedSheet> BakeEffect(gl::Device& device, const Performance& performance,
                                      const SheetBake& bake, const ProgressCallback& on_progress);

}  // namespace kiln
