// Parses TOML, with toml++.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "formats/document/tree_builder.h"
#include "formats/limits.h"

namespace kiln {
namespace {

void AddTomlValue(const toml::node& node, TreeBuilder& builder) {
  using Type = DocumentValue::Type;
  const int line = std::max(static_cast<int>(node.source().begin.line), 1);
  if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<std::string_view, const toml::node*>> members;
    for (const auto& [key, member] : *table) members.emplace_back(key.str(), &member);
    std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    builder.Add({Type::kObject, line});
    for (const auto& [key, member] : members) {
      builder.Key(key);
      AddTomlValue(*member, builder);
    }
    builder.Close();
  } else if (const toml::array* array = node.as_array()) {
    builder.Add({Type::kArray, line});
    for (const toml::node& member : *array) AddTomlValue(member, builder);
    builder.Close();
  } else if (const auto* text = node.as_string()) {
    builder.Add({.type = Type::kText, .line = line, .text = text->get()});
  } else if (const auto* whole = node.as_integer()) {
    builder.Add({.type = Type::kWhole, .line = line, .number = static_cast<double>(whole->get())});
  } else if (const auto* fraction = node.as_floating_point()) {
    builder.Add({.type = Type::kFraction, .line = line, .number = fraction->get()});
  } else if (const auto* flag = node.as_boolean()) {
    builder.Add({.type = Type::kBool, .line = line, .number = flag->get() ? 1.0 : 0.0});
  } else {
    builder.Add({Type::kTime, line});
  }
}

// Returns the first line that has too many full stops, or 0. The library limits the depth of brackets, but a
// long dotted key could still overflow its stack.
int FindLongKey(std::string_view bytes) {
  int line = 1;
  int dots = 0;
  for (const char letter : bytes) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > limits::kTomlDotsInLine) return line;
  }
  return 0;
}

// Returns the text of a line. `number` counts from 1.
std::string_view TomlLine(std::string_view bytes, int number) {
  for (; number > 1; --number) bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  return bytes.substr(0, bytes.find_first_of("\r\n"));
}

// Returns whether a line ends within quotes, as it does if either quote of a pair is missing.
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

// Says what to do about a syntax error. The library names the character at which it stopped, which is seldom
// the mistake: for a missing quote, it blames the line's end as a control character.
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

std::string DocumentValue::Describe() const {
  switch (type) {
    case Type::kObject:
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
    case Type::kNull:
      return "null";
    case Type::kTime:
      break;
  }
  return "a date or time";
}

std::unique_ptr<JsonDocument> JsonDocument::ParseToml(std::string_view bytes, const std::string& file,
                                                      Problems& problems) {
  const auto refuse = [&](int line, std::string_view reason, std::string_view advice) {
    problems.Error("bad-toml", {file, fmt::format("line {}", line)},
                   fmt::format("this is not valid TOML ({}); {}", Printable(reason, 300), advice));
    return nullptr;
  };
  if (const int line = FindLongKey(bytes); line > 0)
    return refuse(line, fmt::format("a line may have {} full stops", limits::kTomlDotsInLine),
                  "break this one");
  try {
    auto tree = std::make_shared<DocumentTree>();
    TreeBuilder builder(file, Duplicates::kKeepLast, problems, *tree);
    AddTomlValue(toml::parse(bytes), builder);
    return Of(std::move(tree), file, problems, /*is_toml=*/true);
  } catch (const toml::parse_error& error) {
    const int line = std::max(static_cast<int>(error.source().begin.line), 1);
    return refuse(line, error.description(), AdviseOnToml(error.description(), TomlLine(bytes, line)));
  }
}

}  // namespace kiln
