#include "base/status.h"

#include <fmt/core.h>

namespace kiln {

absl::Status RequireRange(std::string_view flag, double value, double min, double max) {
  return Require(value >= min && value <= max,
                 fmt::format("{} must be from {} to {}, not {}", flag, min, max, value));
}

}  // namespace kiln
