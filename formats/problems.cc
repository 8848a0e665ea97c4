#include "formats/problems.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/limits.h"

namespace kiln {

void Problems::Error(ProblemCode code, const Place& place, const std::string& message) {
  Add(Severity::kError, code, place, message);
}

void Problems::Warning(ProblemCode code, const Place& place, const std::string& message) {
  Add(Severity::kWarning, code, place, message);
}

void Problems::Add(Severity severity, ProblemCode code, const Place& place, const std::string& message) {
  Add({severity, code, place, message});
}

void Problems::Append(const Problems& others) {
  list_.insert(list_.end(), others.list_.begin(), others.list_.end());
  has_errors_ = has_errors_ || others.has_errors_;
}

void Problems::Add(const Problem& problem) {
  const auto& [severity, code, place, message] = problem;
  // However many warnings came before it, the error that fails the task is kept.
  const bool first_error = severity == Severity::kError && !has_errors_;
  if (first_error) has_errors_ = true;
  if (list_.size() >= limits::kProblemsPerTask && !first_error) {
    if (!seen_.emplace("too-many-problems", "", "").second) return;
    list_.push_back({Severity::kWarning,
                     ProblemCode("too-many-problems"),
                     {place.file},
                     fmt::format("only the first {} problems are listed", limits::kProblemsPerTask)});
    return;
  }
  if (!seen_.emplace(place.file, place.where, message).second && !first_error) return;
  list_.push_back({severity, code, {place.file, Printable(place.where)}, Printable(message)});
}

}  // namespace kiln
