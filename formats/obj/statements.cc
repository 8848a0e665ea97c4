#include "formats/obj/statements.h"

#include <algorithm>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/document/text_encoding.h"

namespace kiln::obj {
namespace {

bool IsBlank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view WithoutBlanks(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view SplitOffWord(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, IsBlank));
  text = WithoutBlanks(text.substr(word.size()));
  return word;
}

}  // namespace

std::string_view Statement::TakeWord() { return rest.starts_with('#') ? "" : SplitOffWord(rest); }

std::optional<double> Statement::TakeNumber() {
  std::string_view after = rest;
  const std::optional<double> number = NumberOfWord(SplitOffWord(after));
  if (number) rest = after;
  return number;
}

Statements::Statements(std::string_view bytes) : text_(ToUtf8(bytes)) {
  if (text_.find('\r') != std::string::npos) text_ = WithLineFeeds(text_);
}

bool Statements::Next(Statement& statement) {
  while (at_ < text_.size()) {
    statement.line = ++line_;
    const size_t start = at_;
    size_t end = std::min(text_.find('\n', start), text_.size());
    // A backslash continues a line, but a comment may just end with a Windows folder.
    while (end < text_.size() && end > start && text_[end - 1] == '\\' && text_[start] != '#') {
      text_[end - 1] = ' ';
      end = std::min(text_.find('\n', end + 1), text_.size());
      ++line_;
    }
    at_ = end + 1;
    statement.rest = WithoutBlanks(std::string_view(text_).substr(start, end - start));
    if (statement.rest.empty()) continue;
    statement.keyword = AsciiLower(SplitOffWord(statement.rest));
    return true;
  }
  return false;
}

}  // namespace kiln::obj
