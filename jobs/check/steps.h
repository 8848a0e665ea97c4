#pragma once

#include <vector>

#include "jobs/kit/job.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {

// Returns the validators of models and PNG, which many kinds read and none owns.
std::vector<Validator> CommonValidators();
bool IsCommon(const Validator& validator);

// Checks a file that one of those validators claims. Several threads may call it at once.
void CheckCommonFile(const std::string& path, const InputTree& inputs, Problems& problems);

// Lists the things at or below the job's paths, as docs/checking.md describes under Outlines.
absl::Status WriteOutline(const v1::CheckJob& job, const InputTree& inputs, Context& context,
                          OutputTree& outputs);

// Prints which pack wins each key, and the credits of what is drawn. Problems are left to each pack's task.
absl::Status ReportStack(const v1::CheckTask& task, const InputTree& inputs, Context& context);

}  // namespace kiln::check
