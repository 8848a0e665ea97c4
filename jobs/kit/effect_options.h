#pragma once

#include "base/status.h"
#include "kiln/v1/effects.pb.h"
#include "render/core/projection.h"

namespace kiln {

// As a part's name, it stands for each part of an effect.
inline constexpr const char* kAllParts = "all";

// Refuses options that do not go together. `bakes_sheets` says whether the job has --sheet.
absl::Status CheckEffectOptions(const v1::EffectOptions& options, bool bakes_sheets);

Projection ProjectionOf(const v1::EffectOptions& options, int tile_px);

}  // namespace kiln
