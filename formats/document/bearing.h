#pragma once

#include <array>
#include <optional>

#include "formats/document/json_values.h"

namespace kiln {

// Reads a direction, as degrees clockwise from north or as a point of the compass, such as "north-east".
inline std::optional<double> ReadBearing(const JsonNode& node) {
  constexpr std::array kNames = {"north", "north-east", "east", "south-east",
                                 "south", "south-west", "west", "north-west"};
  if (node.IsNumber()) return node.Number(0, -360, 360);
  const std::optional<int> point = ReadChoice(node, kNames);
  return point ? std::optional(45.0 * *point) : std::nullopt;
}

}  // namespace kiln
