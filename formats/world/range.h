#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "formats/document/json_values.h"

namespace kiln::terrain {

// Reads the two ends of a range, of which the high one must be greater by at least `gap`.
template <typename Setting>
void ReadRange(const JsonNode& node, std::string_view low_key, std::string_view high_key, double min,
               double max, double gap, Setting& low, Setting& high) {
  ReadInto(node[low_key], low, min, max);
  ReadInto(node[high_key], high, min, max);
  const std::optional<double> from = low;
  const std::optional<double> to = high;
  if (!from || !to || *to - *from >= gap) return;
  node[node[high_key] ? high_key : low_key].Error(
      "bad-value", fmt::format("{} ({}) must be above {} ({})", high_key, *to, low_key, *from));
}

}  // namespace kiln::terrain
