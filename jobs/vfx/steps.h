#pragma once

#include "jobs/kit/job.h"
#include "render/sheets/effect_bake.h"

namespace kiln::vfx {

// Bakes the effect into a sheet that is named after its key, for `kiln vfx --sheet`.
absl::Status WriteEffectSheet(const std::string& key, const Vignette& vignette, std::optional<double> fps,
                              const StageOptions& setting, Context& context, OutputTree& outputs);

// Returns the validators of effects files and character tables.
std::vector<Validator> Validators();

}  // namespace kiln::vfx
