// OBJ and MTL files have a statement on each line: a keyword and words after it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kiln::obj {

struct Statement {
  // Removes the next word from `rest` and returns it. Returns "" at the end of the line, or at a comment.
  std::string_view TakeWord();
  // Removes the next word only if it is a number.
  std::optional<double> TakeNumber();

  // The first word, in lower case.
  std::string keyword;
  // What follows, without spaces around it. A name is all of this, as it may hold spaces.
  std::string_view rest;
  int line = 0;
};

// Goes through a file's statements, however its text is encoded and its lines end.
class Statements {
 public:
  explicit Statements(std::string_view bytes);

  // Reads the next statement, or returns false at the end. The statement's words point into this object.
  bool Next(Statement& statement);

 private:
  std::string text_;
  size_t at_ = 0;
  int line_ = 0;
};

}  // namespace kiln::obj
