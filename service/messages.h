// Small helpers on the API's messages that clients, workers and the queue all need.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/text.h"
#include "formats/problem_codes.h"
#include "kiln/v1/admin.pb.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/task.pb.h"

namespace kiln {

// The most that one batch of blobs may hold, on its way to or from a daemon.
inline constexpr size_t kMaxBatchBytes = size_t{3} << 20;
inline constexpr int kMaxBatchBlobs = 1000;

inline bool IsFinished(v1::JobState state) {
  return state == v1::JOB_STATE_SUCCEEDED || state == v1::JOB_STATE_FAILED ||
         state == v1::JOB_STATE_CANCELLED;
}

// Returns whether an error is the request's fault, and not the service's.
inline bool IsRefusal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) || absl::IsFailedPrecondition(status) ||
         absl::IsAlreadyExists(status);
}

// The key under which a status's payload, or a call's trailing metadata, says how long to wait out a limit.
inline constexpr const char* kRetryAfterKey = "retry-after-ms";

inline absl::Status TryAgainIn(int64_t milliseconds, const std::string& reason) {
  absl::Status status = absl::ResourceExhaustedError(reason);
  status.SetPayload(kRetryAfterKey, absl::Cord(std::to_string(milliseconds)));
  return status;
}

// Returns "queued", "running" and so on.
inline std::string NameOf(v1::JobState state) {
  const std::string& name = v1::JobState_Name(state);
  return AsciiLower(name.substr(name.rfind('_') + 1));
}

// Returns "client", "worker" or "admin".
inline std::string NameOf(v1::Role role) {
  const std::string& name = v1::Role_Name(role);
  return AsciiLower(name.substr(name.rfind('_') + 1));
}

// Returns whether the text is 1 to 64 ASCII letters, digits and characters of `marks`.
inline bool IsWord(std::string_view text, std::string_view marks) {
  return !text.empty() && text.size() <= 64 &&
         AsciiLower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789" + std::string(marks)) ==
             std::string::npos;
}

// Names a renderer and its driver in the form of Worker.renderers.
inline std::string RendererWithDriver(const std::string& renderer, const std::string& driver) {
  return renderer + ", " + driver;
}

// Returns whether `choice`, a value of JobOptions.device, allows that device.
inline bool IsDeviceChosen(const std::string& choice, bool is_software, int index) {
  return choice.empty() || choice == (is_software ? "software" : "gpu") || choice == std::to_string(index);
}

inline std::string DescribeSandbox(const v1::Sandbox& sandbox) {
  if (sandbox.landlock() && sandbox.seccomp()) return "Landlock and seccomp";
  const char* lacks = sandbox.landlock() ? "seccomp" : sandbox.seccomp() ? "Landlock" : "Landlock or seccomp";
  return std::string("no ") + lacks + ", so no JIT";
}

// The codes of the problems that the queue and its workers act on.
inline constexpr ProblemCode kDiskFull = "disk-full";
inline constexpr ProblemCode kMemoryCap = "memory-cap";
inline constexpr ProblemCode kTimeCap = "time-cap";
inline constexpr ProblemCode kStoreFailed = "store-failed";

inline bool HasProblem(const v1::TaskResult& result, ProblemCode code) {
  return std::ranges::any_of(result.problems(), [&](const v1::Problem& each) { return each.code() == code; });
}

inline v1::Problem ErrorProblem(ProblemCode code, std::string_view message) {
  v1::Problem problem;
  problem.set_severity(v1::Problem::SEVERITY_ERROR);
  problem.set_code(std::string(code));
  problem.set_message(Printable(message));
  return problem;
}

inline v1::TaskResult FailedResult(v1::TaskResult::Outcome outcome, ProblemCode code,
                                   std::string_view message) {
  v1::TaskResult result;
  result.set_outcome(outcome);
  *result.add_problems() = ErrorProblem(code, message);
  return result;
}

// Returns the result of an attempt whose machine failed.
inline v1::TaskResult FaultResult(ProblemCode code, std::string_view message) {
  return FailedResult(v1::TaskResult::OUTCOME_FAULT, code, message);
}

}  // namespace kiln
