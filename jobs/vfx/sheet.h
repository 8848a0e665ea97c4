#pragma once

#include "jobs/kit/job.h"
#include "render/sheets/effect_bake.h"

namespace kiln::vfx {

// `kiln vfx --sheet`: bakes the effect, and writes it under its key.
absl::Status WriteEffectSheet(const std::string& key, const Vignette& vignette, std::optional<double> fps,
                              const StageOptions& setting, Context& context, OutputTree& outputs);

}  // namespace kiln::vfx
