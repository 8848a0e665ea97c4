// A batch's jobs as child processes of `kiln`, so that each does just what its command line would.
#pragma once

#include <stop_token>

#include "jobs/batch.h"
#include "service/process/child.h"

namespace kiln {

// One command line: a job of the batch, or one input of a job with "each".
struct BatchRun {
  std::string name;
  int job = 0;
  std::vector<std::string> arguments;
  // succeeded, failed, cancelled or skipped; or queued, if it was detached.
  std::string state;
  int exit_status = 0;
  double seconds = 0;
  // What it printed with --json, if it got that far.
  std::string json;
  // Where the files that it lists there start, from the batch's folder.
  std::string output_folder;
  // What it printed on standard error.
  std::string errors;
  // What kept it from starting, or what it did to another's files.
  std::vector<Problem> problems;
};

struct BatchSettings {
  // For every command line, but for flags that the job sets itself.
  std::vector<std::vector<std::string>> shared_flags;
  std::map<std::string, std::string> environment;
  int at_once = 1;
  // For each line of standard error.
  std::function<void(const BatchRun&, const std::string&)> on_line;
  std::function<void(const BatchRun&)> on_end;
};

// Runs them in the working folder, each once those that it is after have succeeded. Told to stop, it
// interrupts those that are running, and skips the rest. The runs are in the jobs' order.
absl::StatusOr<std::vector<BatchRun>> RunBatch(const std::vector<BatchJob>& jobs,
                                               const BatchSettings& settings, const std::stop_token& stop);

}  // namespace kiln
