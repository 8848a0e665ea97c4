#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "formats/problem_codes.h"

namespace kiln {

enum class Severity { kWarning, kError };

// Where a problem is: a file of the input tree, and a JSON pointer or line within it. Either may be empty.
struct Place {
  std::string file;
  std::string where;
};

struct Problem {
  Severity severity;
  // A ProblemCode, such as "below-ground". It is kept as text, since it may have come from another machine.
  std::string code;
  Place place;
  // What is wrong, and what to do.
  std::string message;
};

// Collects what is wrong with a task's input, so that a reader can go on and report everything.
// Repeats are dropped, and messages are made safe to print.
class Problems {
 public:
  void Error(ProblemCode code, const Place& place, const std::string& message);
  void Warning(ProblemCode code, const Place& place, const std::string& message);
  void Add(Severity severity, ProblemCode code, const Place& place, const std::string& message);
  // Adds a problem that was taken from another list.
  void Add(const Problem& problem);
  // Adds all the problems of an unrelated file. They were limited on their own, so none is dropped here.
  void Append(const Problems& others);

  bool has_errors() const { return has_errors_; }
  const std::vector<Problem>& list() const { return list_; }

 private:
  bool has_errors_ = false;
  std::vector<Problem> list_;
  std::set<std::tuple<std::string, std::string, std::string>> seen_;
};

}  // namespace kiln
