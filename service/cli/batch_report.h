// How `kiln run` tells the user about a batch.
#pragma once

#include "service/cli/batch_runs.h"
#include "service/cli/ci_reports.h"

namespace kiln {

// Prints how a run ended to standard error. Unless `as_json` is set, it also prints the run's own report, or
// its id if it was detached, to standard output.
void PrintRun(const BatchRun& run, const std::string& folder, bool as_json);

// Returns text such as "failed: 3 jobs, 1 failed, 1 skipped".
std::string BatchSummary(const std::vector<BatchRun>& runs);

// Returns each run's result. If the batch file itself has problems, a result for it comes first.
std::vector<JobResult> JobResultsOf(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                                    const Problems& problems, const std::string& folder);

// Returns the same object as for a single job, with the runs listed under "jobs". `folder` is the batch
// file's folder, as the user wrote it.
std::string BatchAsJson(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                        const Problems& problems, const std::string& folder);

}  // namespace kiln
