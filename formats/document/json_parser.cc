// Parses JSON, with RapidJSON.
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/document/rapidjson.h"
#include "formats/document/text_encoding.h"
#include "formats/document/tree_builder.h"
#include "formats/limits.h"
#include "formats/trees.h"

namespace kiln {
namespace {

// Numbers arrive as text, because RapidJSON's own conversion does not always give the nearest double.
constexpr unsigned kStrictFlags =
    rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
constexpr unsigned kLenientFlags =
    kStrictFlags | rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;

// Says what is wrong and, for the common slips, what to do. `rest` is the text from the mistake on.
std::string ExplainSyntaxError(rapidjson::ParseErrorCode code, std::string_view rest) {
  if (code == rapidjson::kParseErrorDocumentEmpty) return "the text is empty";
  if (rest.empty()) return "the text ends too soon; close every string, comment, list and object";
  if (code == rapidjson::kParseErrorStringInvalidEncoding)
    return "a byte is not UTF-8; save the file as UTF-8";
  if (code == rapidjson::kParseErrorStringEscapeInvalid && !rest.starts_with('\\'))
    return R"(a string holds a line break or a tab; add its closing quote, or write \n or \t)";
  std::string reason = AsciiLower(rapidjson::GetParseError_En(code));
  reason.pop_back();
  reason += fmt::format(", at `{}`", Printable(rest.substr(0, rest.find_first_of("\r\n")), 24));
  if (rest.starts_with('\\')) return reason + R"(; in a path, write / or \\)";
  if (rest.starts_with("//") || rest.starts_with("/*")) return reason + "; remove the comment";
  for (const std::string_view quote : {"'", "“", "”", "„", "‘"}) {
    if (rest.starts_with(quote)) return reason + R"(; use straight double quotes, ")";
  }
  if (code == rapidjson::kParseErrorObjectMissName) return reason + "; expected a key in double quotes";
  if (code != rapidjson::kParseErrorValueInvalid) return reason;
  return reason + "; expected a number, true, false, null, text in double quotes, a list or an object";
}

// Passes RapidJSON's events to a TreeBuilder with their lines, and enforces the limits.
class JsonParser : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonParser> {
 public:
  using Type = DocumentValue::Type;

  JsonParser(std::string_view text, const std::string& file, Duplicates duplicates, Problems& problems)
      : text_(text), file_(file), problems_(problems), builder_(file, duplicates, problems, *tree_) {}

  // Returns null, with an error, if the text is not JSON or passes a limit.
  template <unsigned kFlags>
  std::shared_ptr<const DocumentTree> Run() {
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
    if (!result.IsError()) return tree_;
    // The handlers report their own reasons for stopping.
    if (result.Code() != rapidjson::kParseErrorTermination) Refuse(result.Code(), result.Offset());
    return nullptr;
  }

  // RapidJSON calls these, and stops if one returns false.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): its handlers are chosen by name, at compile
  // time.
  bool Null() { return Add({.type = Type::kNull}); }
  bool Bool(bool value) { return Add({.type = Type::kBool, .number = value ? 1.0 : 0.0}); }
  bool StartObject() { return Add({.type = Type::kObject}); }
  bool StartArray() { return Add({.type = Type::kArray}); }
  bool EndObject(unsigned count) { return EndArray(count); }

  bool EndArray(unsigned /*count*/) {
    builder_.Close();
    return true;
  }

  bool Key(const char* text, unsigned length, bool /*copy*/) {
    builder_.Key({text, length});
    key_line_ = LineAt(stream_.Tell());
    return HasWholeCharacters({text, length});
  }

  bool String(const char* text, unsigned length, bool /*copy*/) {
    return HasWholeCharacters({text, length}) && Add({.type = Type::kText, .text = {text, length}});
  }

  bool RawNumber(const char* text, unsigned length, bool /*copy*/) {
    const std::string_view digits(text, length);
    double number = 0;
    if (!absl::SimpleAtod({text, length}, &number) || std::isinf(number))
      return Refuse(rapidjson::kParseErrorNumberTooBig, stream_.Tell() - length);
    if (std::ranges::any_of(digits, [](char c) { return c == '.' || c == 'e' || c == 'E'; }))
      return Add({.type = Type::kFraction, .number = number});
    // A whole number has no negative zero.
    return number == 0 ? Add({.type = Type::kWhole, .text = "0"})
                       : Add({.type = Type::kWhole, .number = number, .text = digits});
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  bool Add(DocumentValue value) {
    value.line = key_line_ > 0 ? std::exchange(key_line_, 0) : LineAt(stream_.Tell());
    builder_.Add(value);
    if (tree_->value_count <= limits::kJsonValues && builder_.depth() <= limits::kJsonDepth) return true;
    problems_.Error("too-large", {file_},
                    fmt::format("JSON may nest {} deep and hold {} values, and this file passes that",
                                limits::kJsonDepth, limits::kJsonValues));
    return false;
  }

  // RapidJSON lets an escape give the second half of a surrogate pair alone, which is not UTF-8.
  bool HasWholeCharacters(std::string_view text) {
    return text.find('\xED') == std::string_view::npos || IsUtf8(text) ||
           Refuse(rapidjson::kParseErrorStringUnicodeSurrogateInvalid, stream_.Tell() - 1);
  }

  // `offset` may not be on an earlier line than that of the previous call.
  int LineAt(size_t offset) {
    for (; line_end_ < offset; ++line_) line_end_ = text_.find('\n', line_end_ + 1);
    return line_;
  }

  // Reports a syntax error, and returns false. In a file of one line, the last key is the only landmark.
  bool Refuse(rapidjson::ParseErrorCode code, size_t offset) {
    const std::string_view key = builder_.LastKey();
    problems_.Error(
        "bad-json", {file_, fmt::format("line {}", LineAt(offset))},
        fmt::format("this is not valid JSON at column {}{}: {}", offset - text_.substr(0, offset).rfind('\n'),
                    key.empty() ? "" : fmt::format(", after the key \"{}\"", Printable(key, 60)),
                    ExplainSyntaxError(code, text_.substr(offset))));
    return false;
  }

  std::string_view text_;
  const std::string& file_;
  Problems& problems_;
  rapidjson::MemoryStream stream_{text_.data(), text_.size()};
  std::shared_ptr<DocumentTree> tree_ = std::make_shared<DocumentTree>();
  TreeBuilder builder_;
  int line_ = 1;
  size_t line_end_ = text_.find('\n');
  // The line of the key whose value comes next, or 0.
  int key_line_ = 0;
};

}  // namespace

std::unique_ptr<JsonDocument> JsonDocument::Parse(std::string_view bytes, const std::string& file,
                                                  Problems& problems, Duplicates duplicates) {
  const std::string text = ToUtf8(bytes);
  return Of(JsonParser(text, file, duplicates, problems).Run<kLenientFlags>(), file, problems);
}

std::unique_ptr<JsonDocument> JsonDocument::ParseStrictly(std::string_view bytes, const std::string& file,
                                                          Problems& problems) {
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    problems.Error("bad-json", {file, "line 1"}, "it has a byte-order mark; save it as UTF-8 without one");
    return nullptr;
  }
  auto tree = JsonParser(bytes, file, Duplicates::kKeepLast, problems).Run<kStrictFlags>();
  // RapidJSON takes a NUL for the end of the text.
  if (!tree || bytes.find('\0') == std::string_view::npos) return Of(std::move(tree), file, problems);
  problems.Error("bad-json", {file}, "NUL bytes follow its JSON; pad it with spaces instead");
  return nullptr;
}

std::unique_ptr<JsonDocument> ReadJson(const std::string& path, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> text = inputs.Read(path, problems);
  return text ? JsonDocument::Parse(*text, path, problems) : nullptr;
}

}  // namespace kiln
