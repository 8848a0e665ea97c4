// A record is `Name: value, value { children }`, an array is `*3 { a: 1,2,3 }`, and `;` starts a comment.
#include "base/parse_number.h"
#include "formats/fbx/record.h"

namespace kiln::fbx {
namespace {

bool EndsWord(char c) {
  return static_cast<unsigned char>(c) <= ' ' || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' ||
         c == '"';
}

class TextParser {
 public:
  explicit TextParser(std::string_view text) : text_(text) {}

  Tree Parse() && {
    ReadChildren(tree_.root, 0);
    if (at_ < text_.size()) Fail("a } closes nothing");
    tree_.version = tree_.root["FBXHeaderExtension"]["FBXVersion"].Integer();
    return std::move(tree_);
  }

 private:
  void Fail(const char* reason) {
    if (!tree_.fault) tree_.fault = Fault{at_, at_ < text_.size() ? reason : "it is cut short"};
  }

  // Returns the next character that is neither a space nor in a comment, or 0 at the end.
  char Peek() {
    while (at_ < text_.size()) {
      if (text_[at_] == ';') {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (static_cast<unsigned char>(text_[at_]) <= ' ') {
        ++at_;
      } else {
        return text_[at_];
      }
    }
    return 0;
  }

  bool Accept(char wanted) {
    if (Peek() != wanted) return false;
    ++at_;
    return true;
  }

  std::string_view ReadWord() {
    Peek();
    const size_t start = at_;
    while (at_ < text_.size() && !EndsWord(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  void Count(int depth) {
    if (!tree_.fault) tree_.fault = FaultOfSize(depth, ++items_, at_);
  }

  // Stops before the brace that closes the parent.
  void ReadChildren(Record& parent, int depth) {
    while (!tree_.fault && Peek() != '}' && Peek() != 0) {
      Record record{.offset = at_};
      record.name = ReadWord();
      if (record.name.empty() || !Accept(':')) {
        at_ = record.offset;
        return Fail("a name and a colon were expected");
      }
      Count(depth);
      ReadValues(record);
      if (Accept('{')) {
        ReadChildren(record, depth + 1);
        if (!Accept('}')) Fail("a } is missing");
      }
      if (!tree_.fault) parent.children.push_back(std::move(record));
    }
  }

  // An embedded picture's list starts with a comma, so empty places are passed over.
  void ReadValues(Record& record) {
    do {
      std::optional<Value> value = ReadValue();
      if (!value) continue;
      Count(0);
      record.values.push_back(*value);
    } while (!tree_.fault && Accept(','));
  }

  std::optional<Value> ReadValue() {
    if (Accept('"')) return ReadUpTo(text_.find('"', at_));
    if (Accept('*')) return ReadArray();
    const size_t start = at_;
    const std::string_view word = ReadWord();
    if (word.empty() || (at_ < text_.size() && text_[at_] == ':')) {
      // That is the name of the next record.
      at_ = start;
      return std::nullopt;
    }
    if (const std::optional<int64_t> whole = IntegerOfWord(word)) return *whole;
    if (const std::optional<double> real = NumberOfWord(word)) return *real;
    return word;
  }

  // Returns the text before the character at `end`, and moves past that character.
  std::string_view ReadUpTo(size_t end) {
    if (end == std::string_view::npos) {
      at_ = text_.size();
      Fail("it is cut short");
      return {};
    }
    const std::string_view before = text_.substr(at_, end - at_);
    at_ = end + 1;
    return before;
  }

  StoredArray ReadArray() {
    const int64_t count = IntegerOfWord(ReadWord()).value_or(-1);
    if (count < 0 || count > UINT32_MAX || !Accept('{')) Fail("an array needs its length and a {");
    if (Peek() != '}' && (ReadWord() != "a" || !Accept(':'))) Fail("an array's numbers must follow \"a:\"");
    return {.count = static_cast<uint32_t>(count), .bytes = ReadUpTo(text_.find('}', at_))};
  }

  std::string_view text_;
  size_t at_ = 0;
  int64_t items_ = 0;
  Tree tree_;
};

}  // namespace

Tree ParseText(std::string_view text) { return TextParser(text).Parse(); }

}  // namespace kiln::fbx
