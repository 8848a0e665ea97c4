// Checks an atlas that `kiln atlas` wrote.
#pragma once

#include <string>

#include "base/progress.h"
#include "formats/trees.h"

namespace kiln {

// Reports pictures that are missing or of the wrong size, frames that leave their page, overlap or share a
// name, and animations whose frames the atlas lacks. The only error status is one that `on_progress`
// returned.
absl::Status CheckPackedAtlas(const std::string& path, const InputTree& inputs, Problems& problems,
                              const ProgressCallback& on_progress);

}  // namespace kiln
