// Writes a command's problems as JUnit XML and as GitHub annotations.
#pragma once

#include <string>
#include <vector>

#include "formats/problems.h"
#include "service/cli/command_line.h"

namespace kiln {

// How one job ended. Its problems' files are paths from the working folder.
struct JobResult {
  std::string name;
  // This is succeeded, failed, cancelled or skipped.
  std::string state;
  double seconds = 0;
  std::vector<Problem> problems;
};

class CiReports {
 public:
  // Adds --junit and --format. If the job has a --format of its own, which must be a list, the two share the
  // flag, and Prepare passes on the values that are the job's.
  void AddTo(std::vector<Flag>& flags);
  // Checks the flags, failing on wrong usage. Removes any earlier report, so it cannot pass for this run's.
  absl::Status Prepare();
  bool is_wanted() const { return !junit_.empty() || annotates(); }
  const std::string& junit_file() const { return junit_; }

  // Writes the reports, and returns `exit_status`, or kExitFailed if one cannot be written. With `as_json`,
  // annotations go to standard error.
  int Write(const std::string& command, const std::vector<JobResult>& results, bool as_json,
            int exit_status) const;

 private:
  bool annotates() const;

  std::string junit_;
  std::vector<std::string> formats_;
  std::vector<std::string>* job_formats_ = nullptr;
};

}  // namespace kiln
