// How commands tell the user about a job, in words or as JSON.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "formats/document/json_writer.h"
#include "formats/problems.h"
#include "kiln/v1/jobs.pb.h"

namespace kiln {

// Returns the job's own report, which goes to standard output.
std::string ReportOf(const v1::ListResultsResponse& results);
std::vector<Problem> ProblemsOf(const v1::ListResultsResponse& results);

// Returns the object that --json prints for a job.
std::string JobAsJson(const v1::Job& job, const v1::ListResultsResponse& results);
JsonValue ProblemAsJson(const Problem& problem);

inline const char* NameOf(Severity severity) { return severity == Severity::kError ? "error" : "warning"; }
// Prints each problem as a line on standard error. Their files are relative to `folder`.
void PrintProblems(const std::vector<Problem>& problems, const std::string& folder = "");

// Returns text such as "succeeded: 5 tasks (2 from the cache), in 0.8 s".
std::string Summary(const v1::Job& job);

// Reports a failure that left no job to report on, and returns the exit status for it.
int ReportFailure(const absl::Status& status, bool as_json, const std::string& job_id = "");

}  // namespace kiln
