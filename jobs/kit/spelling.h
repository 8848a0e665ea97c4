// Files made on Windows or macOS often name others in the wrong case, or with accents of another form.
#pragma once

#include <optional>

#include "base/files.h"

namespace kiln {

// Follows `relative` from `folder` on this machine. Nothing if a part is missing, or could mean several.
std::optional<Path> FindIgnoringCase(Path folder, const Path& relative);

}  // namespace kiln
