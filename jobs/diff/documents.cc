#include "jobs/diff/documents.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln::diff {
namespace {

std::string Brief(const JsonNode& node) { return node ? Printable(node.Dump(), 60) : "absent"; }

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): the reader refuses JSON that nests deeper than limits::kJsonDepth.
Difference CompareValues(const JsonNode& a, const JsonNode& b,
                         std::initializer_list<std::string_view> ignored_keys) {
  if (a.IsObject() && b.IsObject()) {
    std::set<std::string_view> keys;
    for (const JsonNode* node : {&a, &b}) std::ranges::copy(node->Keys(), std::inserter(keys, keys.end()));
    for (const std::string_view key : ignored_keys) keys.erase(key);
    for (const std::string_view key : keys) {
      if (Difference difference = CompareValues(a[key], b[key])) return difference;
    }
    return std::nullopt;
  }
  if (a.IsArray() && b.IsArray() && a.Count() == b.Count()) {
    for (size_t i = 0; i < a.Count(); ++i) {
      if (Difference difference = CompareValues(a.At(i), b.At(i))) return difference;
    }
    return std::nullopt;
  }
  // 4.0 is 4, but two large whole numbers may share one double.
  const auto is_fraction = [](const JsonNode& node) {
    return node.IsNumber() && node.Dump().find_first_of(".e") != std::string::npos;
  };
  const bool is_same_number = a.IsNumber() && b.IsNumber() && (is_fraction(a) || is_fraction(b)) &&
                              std::stod(a.Dump()) == std::stod(b.Dump());
  if (is_same_number || (a && b ? a.Dump() == b.Dump() : !a && !b)) return std::nullopt;
  return std::pair(b.place().where, fmt::format("this is {}, and was {}", Brief(b), Brief(a)));
}

Difference CompareBytes(const std::string& name, std::string a, std::string b) {
  Problems ignored;
  const auto parse = [&](const std::string& bytes) {
    return HasEnding(name, ".json") ? JsonDocument::Parse(bytes, name, ignored) : nullptr;
  };
  if (const auto first = parse(a), second = parse(b); first && second)
    return CompareValues(first->root(), second->root());
  const bool is_text =
      IsUtf8(a) && IsUtf8(b) && a.find('\0') == std::string::npos && b.find('\0') == std::string::npos;
  // Git may have changed the ends of lines.
  if (is_text) {
    for (std::string* text : {&a, &b}) absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, text);
  }
  if (a == b) return std::nullopt;
  const auto at = std::ranges::mismatch(b, a).in1;
  if (is_text)
    return std::pair(fmt::format("line {}", 1 + std::count(b.begin(), at, '\n')),
                     "this is the first line that differs");
  return std::pair(
      fmt::format("byte {}", at - b.begin()),
      fmt::format("this is the first byte that differs; it has {}, and had {}", b.size(), a.size()));
}

}  // namespace kiln::diff
