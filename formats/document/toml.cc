#include "formats/document/toml.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text.h"
#include "formats/limits.h"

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
      return TomlFault{line, fmt::format("a line may have {} full stops", limits::kTomlDotsInLine),
                       "break this one"};
    }
  }
  return std::nullopt;
}

// `number` counts from 1.
std::string_view TomlLine(std::string_view bytes, int number) {
  for (; number > 1; --number) bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  return bytes.substr(0, bytes.find_first_of("\r\n"));
}

// Whether a line ends within quotes, as it does if either quote of a pair is missing.
bool HasUnpairedQuote(std::string_view line) {
  char open = 0;
  for (size_t i = 0; i < line.size() && (open != 0 || line[i] != '#'); ++i) {
    if (open == '"' && line[i] == '\\') {
      ++i;
    } else if (open != 0 && line[i] == open) {
      open = 0;
    } else if (open == 0 && (line[i] == '"' || line[i] == '\'')) {
      open = line[i];
    }
  }
  return open != 0;
}

// The library names the character at which it stopped, which is seldom the mistake: for a missing quote, it
// blames the line's end as a control character.
std::string AdviseOnToml(std::string_view reason, std::string_view line) {
  const auto says = [&](std::string_view words) { return reason.find(words) != std::string_view::npos; };
  const bool is_unpaired = HasUnpairedQuote(line);
  if (says("escape sequence") || says("unicode scalar") || (is_unpaired && line.ends_with("\\\"")))
    return "a backslash starts an escape, so write paths with /";
  if (says("string") && says("end-of-file"))
    return "a quote is missing, so close the text that starts here or above";
  if (is_unpaired) return "a quote is missing on this line, so put one at each end of the text";
  const size_t equals = line.find('=');
  const size_t value = equals == std::string_view::npos ? equals : line.find_first_not_of(" \t[", equals + 1);
  const bool is_bare = value != std::string_view::npos &&
                       std::string_view("\"'{#").find(line[value]) == std::string_view::npos;
  return is_bare && !says("redefine") && !says("end-of-file")
             ? "mend the value, and if it is text, put a straight quote at each end"
             : "mend that line";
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
    const int line = std::max(static_cast<int>(error.source().begin.line), 1);
    fault = {line, Printable(error.description(), 300),
             AdviseOnToml(error.description(), TomlLine(bytes, line))};
    return std::nullopt;
  }
}

}  // namespace kiln
