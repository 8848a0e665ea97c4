// Runs a batch's jobs as child processes of `kiln`, so that each does just what its command line would.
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
  // This is succeeded, failed, cancelled or skipped, or queued if the run was detached.
  std::string state;
  int exit_status = 0;
  double seconds = 0;
  // What it output with --json, if it got that far.
  std::string json;
  // The folder that the files in `json` are relative to, as a path from the batch's folder.
  std::string output_folder;
  // What it output on standard error.
  std::string errors;
  // The problems that kept it from starting, or its clashes with other runs' files.
  std::vector<Problem> problems;
};

struct BatchSettings {
  // These are added to every command line, except where the job sets the same flag itself.
  std::vector<std::vector<std::string>> shared_flags;
  std::map<std::string, std::string> environment;
  int at_once = 1;
  // This is called with each line of a run's standard error.
  std::function<void(const BatchRun&, const std::string&)> on_line;
  std::function<void(const BatchRun&)> on_end;
};

// Runs the jobs in the working folder, each once those in its "after" have succeeded. On `stop`, it
// interrupts the running ones and skips the rest. Returns the runs in the order of their jobs.
absl::StatusOr<std::vector<BatchRun>> RunBatch(const std::vector<BatchJob>& jobs,
                                               const BatchSettings& settings, const std::stop_token& stop);

}  // namespace kiln
