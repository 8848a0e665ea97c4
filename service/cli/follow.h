#pragma once

#include <string>

#include "service/cli/ci_reports.h"
#include "service/client/delivery.h"

namespace kiln {

struct FollowOptions {
  // With no folder, nothing is delivered.
  Destination destination;
  // The job's inputs, if this command submitted it. An interruption then cancels the job too.
  const SourceFiles* sources = nullptr;
  bool as_json = false;
};

// Shows a job's progress until it ends, delivers its files, and reports. Returns the exit status, and if it
// got that far, fills in the verdict.
int FollowJob(Backend& backend, const std::string& id, const FollowOptions& options, Verdict& verdict);

}  // namespace kiln
