#pragma once

#include <span>

#include "base/progress.h"
#include "base/status.h"
#include "image/image.h"
#include "jobs/lods/chain.h"
#include "render/gl/device.h"

namespace kiln::lods {

// Draws a column for each level: as it looks, with a colour for each triangle, and at its largest size on the
// job's screen. `views` is the far level's colour picture, if there is such a level.
absl::StatusOr<Image> DrawPreview(gl::Device& device, std::span<const Level> levels, const Image& views,
                                  const v1::LodsJob& job, const ProgressCallback& on_progress);

}  // namespace kiln::lods
