#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <string>
#include <utility>

#define KILN_RETURN_IF_ERROR(expression) \
  if (absl::Status kiln_status = (expression); !kiln_status.ok()) return kiln_status

// Declares or assigns `target` from a StatusOr, or returns its error.
#define KILN_ASSIGN_OR_RETURN(target, expression) \
  KILN_ASSIGN_OR_RETURN_VIA(KILN_JOIN(kiln_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define KILN_ASSIGN_OR_RETURN_VIA(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) return result.status();                   \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define KILN_JOIN(a, b) KILN_JOIN_EXPANDED(a, b)
#define KILN_JOIN_EXPANDED(a, b) a##b

namespace kiln {

// Returns OK if `holds` is true, and otherwise InvalidArgument with the complaint.
inline absl::Status Require(bool holds, const std::string& complaint) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(complaint);
}

// Returns InvalidArgument unless a flag's value is in the range. NaN is out of every range.
absl::Status RequireRange(std::string_view flag, double value, double min, double max);

// Debian's Abseil gives the message as its own string_view, which the standard library and fmt do not accept.
inline std::string MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

}  // namespace kiln
