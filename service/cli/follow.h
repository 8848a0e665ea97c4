#pragma once

#include <string>

#include "service/cli/ci_reports.h"
#include "service/client/delivery.h"

namespace kiln {

struct FollowOptions {
  // If this has no folder, nothing is delivered.
  Destination destination;
  // The job's inputs, if this command submitted it. An interruption then cancels the job too.
  const SourceFiles* sources = nullptr;
  bool as_json = false;
};

// Shows a job's progress until it ends, delivers its files and prints its result. Returns the exit status.
// `job_result` is filled in only if all of that succeeds.
int FollowJob(Backend& backend, const std::string& id, const FollowOptions& options, JobResult& job_result);

}  // namespace kiln
