// Checks on what clients and workers send. Each failure is InvalidArgument.
#pragma once

#include "base/status.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/task.pb.h"

namespace kiln {

absl::Status ValidateBlob(const v1::Blob& blob);
absl::Status ValidateFile(const v1::File& file);
absl::Status ValidateStaleFiles(const v1::StaleFiles& stale);
// "software", "gpu", an index or "".
absl::Status ValidateDevice(const std::string& device);
absl::Status ValidateOptions(const v1::JobOptions& options);
// All but the spec, which is its kind's to check.
absl::Status ValidateRequest(const v1::SubmitJobRequest& request);
absl::Status ValidateResult(const v1::TaskResult& result);

}  // namespace kiln
