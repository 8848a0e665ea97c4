#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace kiln {

enum class Severity { kWarning, kError };

// A file of the input tree, and a JSON pointer or line within it. Either may be empty.
struct Place {
  std::string file;
  std::string where;
};

struct Problem {
  Severity severity;
  // Stable, such as "below-ground". docs/problems.md lists them.
  std::string code;
  Place place;
  // What is wrong, and what to do.
  std::string message;
};

// Collects what is wrong with a task's input, so that a reader can go on and report everything.
// Repeats are dropped, and messages are made safe to print.
class Problems {
 public:
  void Error(const std::string& code, const Place& place, const std::string& message);
  void Warning(const std::string& code, const Place& place, const std::string& message);
  // One that was collected elsewhere.
  void Add(const Problem& problem);
  // Adds those of an unrelated file, which has a limit of its own.
  void Append(const Problems& others);

  bool has_errors() const { return has_errors_; }
  const std::vector<Problem>& list() const { return list_; }

 private:
  void Add(Severity severity, const std::string& code, const Place& place, const std::string& message);

  bool has_errors_ = false;
  std::vector<Problem> list_;
  std::set<std::tuple<std::string, std::string, std::string>> seen_;
};

}  // namespace kiln
