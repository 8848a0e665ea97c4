#include "formats/fbx/record.h"

#include <fmt/core.h>

#include "formats/limits.h"

namespace kiln::fbx {

const Record& Record::operator[](std::string_view child_name) const {
  static const Record kAbsent;
  const auto child = std::ranges::find(children, child_name, &Record::name);
  return child == children.end() ? kAbsent : *child;
}

std::string_view Record::Text(size_t index) const {
  const auto* text = index < values.size() ? std::get_if<std::string_view>(&values[index]) : nullptr;
  return text != nullptr ? *text : std::string_view();
}

double Record::Number(size_t index, double fallback) const {
  if (index >= values.size()) return fallback;
  if (const auto* whole = std::get_if<int64_t>(&values[index])) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&values[index]);
  return real != nullptr ? *real : fallback;
}

int64_t Record::Integer(size_t index, int64_t fallback) const {
  if (index >= values.size()) return fallback;
  if (const auto* real = std::get_if<double>(&values[index])) return ToWhole<int64_t>(*real);
  const auto* whole = std::get_if<int64_t>(&values[index]);
  return whole != nullptr ? *whole : fallback;
}

std::optional<Fault> FaultOfSize(int depth, int64_t items, size_t offset) {
  if (depth > limits::kFbxDepth) {
    return Fault{offset, fmt::format("its records are nested over {} deep", limits::kFbxDepth), true};
  }
  if (items > limits::kFbxItems) {
    return Fault{offset, fmt::format("it has over {} records and values", limits::kFbxItems), true};
  }
  return std::nullopt;
}

}  // namespace kiln::fbx
