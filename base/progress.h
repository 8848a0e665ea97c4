#pragma once

#include <functional>

#include "base/status.h"

namespace kiln {

// Told the share of the work that is done. An error stops the work, and is returned.
using ProgressCallback = std::function<absl::Status(double)>;

}  // namespace kiln
