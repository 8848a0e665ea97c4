#include "formats/document/json_parser.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/text.h"
#include "formats/document/json_order.h"
#include "formats/document/text_encoding.h"
#include "formats/limits.h"

namespace kiln {
namespace {

using nlohmann::json;

// The position of the last character of the string or comment that starts at `start`.
size_t EndOfToken(std::string_view text, size_t start) {
  size_t end = start + 1;
  if (text[start] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  } else if (text.substr(start, 2) == "//") {
    end = text.find('\n', start);
  } else if (text.substr(start, 2) == "/*") {
    end = text.find("*/", start + 2);
    if (end != std::string_view::npos) ++end;
  }
  return std::min(end, text.size() - 1);
}

// Spaces take the commas' places, so that lines and columns in messages stay true.
void BlankTrailingCommas(std::string& text) {
  size_t comma = std::string::npos;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"' || letter == '/') i = EndOfToken(text, i);
    if (letter == '/' || letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t') continue;
    if ((letter == ']' || letter == '}') && comma != std::string::npos) text[comma] = ' ';
    comma = letter == ',' ? i : std::string::npos;
  }
}

// For the slips of the hand that the library's words do not explain.
std::string_view RemedyFor(std::string_view reason, std::string_view rest) {
  const auto says = [&](std::string_view words) { return reason.find(words) != std::string_view::npos; };
  if (says("after backslash") || says("4 hex digits")) return R"(; in a path, write / or \\)";
  if (says("ill-formed UTF-8")) return "; save the file as UTF-8";
  for (const std::string_view quote : {"'", "“", "”", "„", "‘"}) {
    if (rest.starts_with(quote)) return R"(; use straight double quotes, ")";
  }
  return "";
}

// Builds the tree as the library's own parser would, while watching limits and duplicate keys.
class Builder : public json::json_sax_t {
 public:
  Builder(std::string_view text, const std::string& file, Duplicates duplicates, Problems& problems,
          json& root)
      : text_(text),
        file_(file),
        keeps_first_(duplicates == Duplicates::kKeepFirst),
        problems_(problems),
        root_(root) {}

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return Add(value); }
  bool string(std::string& value) override { return Add(std::move(value)); }
  bool binary(json::binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(json::object()); }
  bool start_array(size_t /*size*/) override { return Open(json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    Level& level = open_.back();
    level.key = std::move(name);
    if (level.container->contains(level.key)) {
      problems_.Warning("duplicate-key", {file_, Pointer()},
                        fmt::format("\"{}\" appears twice, and the {} one holds; remove the other",
                                    Printable(level.key, 60), keeps_first_ ? "first" : "last"));
    }
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const json::exception& error) override {
    const std::string_view before = text_.substr(0, position > 0 ? position - 1 : 0);
    // The library's message starts with its own error number and position.
    std::string_view reason = error.what();
    const size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find("] ") + 2);
    problems_.Error(
        "bad-json", {file_, fmt::format("line {}", 1 + std::count(before.begin(), before.end(), '\n'))},
        fmt::format("this is not valid JSON at column {}{}: {}{}", before.size() - before.rfind('\n'),
                    LastKey(), Printable(reason, 200), RemedyFor(reason, text_.substr(before.size()))));
    return false;
  }

 private:
  struct Level {
    json* container;
    std::string key;
  };

  json* Place(json value) {
    if (open_.empty()) return &(root_ = std::move(value));
    json& container = *open_.back().container;
    if (keeps_first_ && container.contains(open_.back().key)) return &ignored_.emplace_back(std::move(value));
    return container.is_array() ? &container.emplace_back(std::move(value))
                                : &(container[open_.back().key] = std::move(value));
  }

  bool WithinLimits() {
    if (++values_ <= limits::kJsonValues && open_.size() <= limits::kJsonDepth) return true;
    problems_.Error("too-large", {file_},
                    fmt::format("JSON may nest {} deep and hold {} values, and this file passes that",
                                limits::kJsonDepth, limits::kJsonValues));
    return false;
  }

  bool Add(json value) {
    Place(std::move(value));
    return WithinLimits();
  }

  bool Open(json container) {
    open_.push_back({Place(std::move(container))});
    return WithinLimits();
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  // A file on one line has no other landmark, and NaN, which JSON lacks, is the usual mistake.
  std::string LastKey() const {
    if (open_.empty() || open_.back().key.empty()) return "";
    return fmt::format(", after the key \"{}\"", Printable(open_.back().key, 60));
  }

  std::string Pointer() const {
    std::string pointer;
    for (const Level& level : open_) {
      pointer = ChildPointer(
          pointer, level.container->is_array() ? std::to_string(level.container->size() - 1) : level.key);
    }
    return pointer;
  }

  std::string_view text_;
  const std::string& file_;
  bool keeps_first_;
  Problems& problems_;
  json& root_;
  std::deque<json> ignored_;
  std::vector<Level> open_;
  int64_t values_ = 0;
};

}  // namespace

bool ParseLenientJson(std::string_view bytes, const std::string& file, Duplicates duplicates,
                      Problems& problems, json& out) {
  std::string text = ToUtf8(bytes);
  BlankTrailingCommas(text);
  Builder builder(text, file, duplicates, problems, out);
  return json::sax_parse(text, &builder, json::input_format_t::json, /*strict=*/true,
                         /*ignore_comments=*/true);
}

bool ParseStrictJson(std::string_view bytes, const std::string& file, Problems& problems, json& out) {
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    problems.Error("bad-json", {file, "line 1"}, "it has a byte-order mark; save it as UTF-8 without one");
    return false;
  }
  Builder builder(bytes, file, Duplicates::kKeepLast, problems, out);
  if (!json::sax_parse(bytes, &builder)) return false;
  // The library takes a NUL for the end of the text.
  if (bytes.find('\0') == std::string_view::npos) return true;
  problems.Error("bad-json", {file}, "NUL bytes follow its JSON; pad it with spaces instead");
  return false;
}

std::vector<std::string> KeysAsWritten(std::string_view bytes, std::string_view member) {
  std::string text = ToUtf8(bytes);
  BlankTrailingCommas(text);
  std::vector<std::string> keys;
  std::set<std::string> seen;
  bool is_within = false;
  const auto note = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (event != json::parse_event_t::key) return true;
    const auto& key = parsed.get_ref<const std::string&>();
    if (depth == 1) is_within = key == member;
    if (depth == 2 && is_within && seen.insert(key).second) keys.push_back(key);
    return true;
  };
  const bool is_json =
      !json::parse(text, note, /*allow_exceptions=*/false, /*ignore_comments=*/true).is_discarded();
  return is_json ? keys : std::vector<std::string>();
}

std::string WithRepeatedKeysNumbered(std::string_view bytes, std::string_view member) {
  const std::string text = ToUtf8(bytes);
  std::string numbered;
  std::map<std::string_view, int> counts;
  // The latest string, less its quotes, and where its closing quote is in `numbered`.
  std::string_view key;
  size_t key_end = 0;
  bool is_within = false;
  int depth = 0;
  for (size_t i = 0, end = 0; i < text.size(); i = end + 1) {
    const char letter = text[i];
    end = letter == '"' || letter == '/' ? EndOfToken(text, i) : i;
    numbered.append(text, i, end + 1 - i);
    if (letter == '"') {
      key = std::string_view(text).substr(i + 1, end - i - 1);
      key_end = numbered.size() - 1;
    }
    if (letter == '{' || letter == '[') ++depth;
    if (letter == '}' || letter == ']') --depth;
    if (letter == ':' && depth == 1) is_within = key == member;
    if (letter == ':' && depth == 2 && is_within && ++counts[key] > 1)
      numbered.insert(std::exchange(key_end, numbered.size()), fmt::format("\\n{}", counts[key]));
  }
  return numbered;
}

std::map<std::string, int> LinesOfPointers(std::string_view bytes) {
  struct Level {
    std::string pointer;
    // Of its next element, or -1 in an object.
    int index;
  };
  const std::string text = ToUtf8(bytes);
  std::map<std::string, int> lines;
  std::vector<Level> open;
  std::string pointer;
  bool awaits_member = false;
  int line = 1;
  for (size_t i = 0; i < text.size() && open.size() <= limits::kJsonDepth; ++i) {
    const char letter = text[i];
    const size_t end = letter == '"' || letter == '/' ? EndOfToken(text, i) : i;
    const std::string_view token = std::string_view(text).substr(i, end + 1 - i);
    const bool is_gap = std::string_view(" \t\r\n/").find(letter) != std::string_view::npos;
    if (awaits_member && !is_gap && letter != ']' && letter != '}') {
      const json key =
          open.back().index < 0 ? json::parse(token, nullptr, /*allow_exceptions=*/false) : json();
      pointer = ChildPointer(open.back().pointer,
                             key.is_string() ? key.get<std::string>() : std::to_string(open.back().index++));
      lines[pointer] = line;
    }
    if (letter == '{' || letter == '[') open.push_back({pointer, letter == '[' ? 0 : -1});
    if (letter == '{' || letter == '[') lines.try_emplace(pointer, line);
    if (open.empty() && !is_gap) break;
    if (letter == '}' || letter == ']') open.pop_back();
    if (!is_gap) awaits_member = letter == '{' || letter == '[' || letter == ',';
    line += static_cast<int>(std::ranges::count(token, '\n'));
    i = end;
  }
  return lines;
}

std::string ChildPointer(const std::string& pointer, std::string_view key) {
  std::string child;
  child.reserve(pointer.size() + 1 + key.size());
  (child += pointer) += '/';
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      child += letter == '~' ? "~0" : "~1";
    } else {
      child += letter;
    }
  }
  return child;
}

}  // namespace kiln
