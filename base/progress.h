#pragma once

#include <functional>

#include "base/status.h"

namespace kiln {

// Receives the fraction of the work that is done. If it returns an error, the work stops with that error.
using ProgressCallback = std::function<absl::Status(double)>;

}  // namespace kiln
