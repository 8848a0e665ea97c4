#include "jobs/media/toml.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text.h"
#include "jobs/limits.h"

namespace kiln {
namespace {

using Type = TomlValue::Type;

TomlValue Convert(const toml::node& node) {
  TomlValue value{.line = std::max(static_cast<int>(node.source().begin.line), 1)};
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, member] : *table) (value.members.emplace_back(Convert(member))).key = key.str();
    std::stable_sort(value.members.begin(), value.members.end(),
                     [](const TomlValue& a, const TomlValue& b) { return a.line < b.line; });
  } else if (const toml::array* array = node.as_array()) {
    value.type = Type::kArray;
    for (const toml::node& member : *array) value.members.push_back(Convert(member));
  } else if (const auto* text = node.as_string()) {
    value.type = Type::kText;
    value.text = text->get();
  } else if (const auto* whole = node.as_integer()) {
    value.type = Type::kWhole;
    value.number = static_cast<double>(whole->get());
  } else if (const auto* fraction = node.as_floating_point()) {
    value.type = Type::kFraction;
    value.number = fraction->get();
  } else {
    value.type = node.is_boolean() ? Type::kBool : Type::kTime;
    value.number = node.value_or(false) ? 1 : 0;
  }
  return value;
}

// The library limits the depth of brackets, but a dotted key could still overflow its stack.
std::optional<TomlFault> FindLongKey(std::string_view bytes) {
  int line = 1;
  int dots = 0;
  for (const char letter : bytes) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > limits::kTomlDotsInLine) {
      return TomlFault{line,
                       fmt::format("a line may have {} full stops; break this one", limits::kTomlDotsInLine)};
    }
  }
  return std::nullopt;
}

}  // namespace

const TomlValue* TomlValue::Find(std::string_view name) const {
  const auto found =
      std::find_if(members.begin(), members.end(), [&](const TomlValue& each) { return each.key == name; });
  return type == Type::kTable && found != members.end() ? &*found : nullptr;
}

std::string TomlValue::Describe() const {
  switch (type) {
    case Type::kTable:
      return "a table";
    case Type::kArray:
      return fmt::format("a list of {}", members.size());
    case Type::kText:
      return fmt::format("\"{}\"", Printable(text, 200));
    case Type::kWhole:
      return fmt::format("{}", number);
    case Type::kFraction:
      return fmt::format("{:#}", number);
    case Type::kBool:
      return number != 0 ? "true" : "false";
    case Type::kTime:
      break;
  }
  return "a date or time";
}

std::optional<TomlValue> ParseToml(std::string_view bytes, TomlFault& fault) {
  if (const std::optional<TomlFault> long_key = FindLongKey(bytes)) {
    fault = *long_key;
    return std::nullopt;
  }
  try {
    return Convert(toml::parse(bytes));
  } catch (const toml::parse_error& error) {
    fault = {std::max(static_cast<int>(error.source().begin.line), 1), Printable(error.description(), 300)};
    return std::nullopt;
  }
}

}  // namespace kiln
