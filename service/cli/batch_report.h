// How `kiln run` tells the user about a batch.
#pragma once

#include "service/cli/batch_runs.h"
#include "service/cli/ci_reports.h"

namespace kiln {

// How a run ended, on standard error. Its own report, or its id if it was detached, goes to
// standard output unless `as_json`.
void PrintRun(const BatchRun& run, const std::string& folder, bool as_json);

// Such as "failed: 3 jobs, 1 failed, 1 skipped".
std::string BatchSummary(const std::vector<BatchRun>& runs);

// One for each run, after one for the batch's own file if that has problems.
std::vector<Verdict> VerdictsOf(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                                const Problems& problems, const std::string& folder);

// One object as for any job, with each run's under "jobs". `folder` is the batch's, as the user wrote it.
std::string BatchAsJson(const std::vector<BatchJob>& jobs, const std::vector<BatchRun>& runs,
                        const Problems& problems, const std::string& folder);

}  // namespace kiln
