// How commands tell the user about a job, in words or as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "formats/problems.h"
#include "kiln/v1/jobs.pb.h"

namespace kiln {

// What the job has to say on standard output.
std::string ReportOf(const v1::ListResultsResponse& results);

// The one object that --json prints.
std::string JobAsJson(const v1::Job& job, const v1::ListResultsResponse& results);

// One line each, on standard error.
void PrintProblems(const v1::ListResultsResponse& results);
// Those that no job found. Their files are below `folder`.
void PrintProblems(const Problems& problems, const std::string& folder);

// Such as "succeeded: 5 tasks (2 from the cache) in 0.8 s".
std::string Summary(const v1::Job& job);

// Reports a failure that left no job to report on, and returns the exit status for it.
int ReportFailure(const absl::Status& status, bool as_json, const std::string& job_id = "");

}  // namespace kiln
