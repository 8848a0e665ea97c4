// A command's problems in the forms that CI systems show.
#pragma once

#include <string>
#include <vector>

#include "formats/problems.h"
#include "service/cli/command_line.h"

namespace kiln {

// How one job ended. Its problems' files are paths from the working folder.
struct Verdict {
  std::string name;
  // succeeded, failed, cancelled or skipped.
  std::string state;
  double seconds = 0;
  std::vector<Problem> problems;
};

class CiReports {
 public:
  // If `flags` has a job's own --format, which must be a list, the two share it. Prepare then passes on the
  // values that are the job's.
  void AddTo(std::vector<Flag>& flags);
  // An error is wrong usage. A report from an earlier run is removed, so that it cannot pass for this one's.
  absl::Status Prepare();
  bool is_wanted() const { return !junit_.empty() || annotates(); }
  const std::string& junit_file() const { return junit_; }

  // Returns `exit_status`, or a worse one if a report cannot be written. With `as_json`, annotations go to
  // standard error.
  int Write(const std::string& command, const std::vector<Verdict>& verdicts, bool as_json,
            int exit_status) const;

 private:
  bool annotates() const;

  std::string junit_;
  std::vector<std::string> formats_;
  std::vector<std::string>* job_formats_ = nullptr;
};

}  // namespace kiln
