// Checks on what clients and workers send. Each failure is InvalidArgument, unless it says otherwise.
#pragma once

#include "base/status.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/workers.pb.h"

namespace kiln {

absl::Status ValidateBlob(const v1::Blob& blob);
absl::Status ValidateFile(const v1::File& file);
absl::Status ValidateStaleFiles(const v1::StaleFiles& stale);
absl::Status ValidateFileSet(const v1::FileSet& set);
// "software", "gpu", an index or "".
absl::Status ValidateDevice(const std::string& device);
// As flags give them, which may each hold several with commas between. Sorted, and each once.
std::vector<std::string> SplitTags(const std::vector<std::string>& lists);
absl::Status ValidateTags(const google::protobuf::RepeatedPtrField<std::string>& tags);
absl::Status ValidateOptions(const v1::JobOptions& options);
// All but the spec, which is its kind's to check.
absl::Status ValidateRequest(const v1::SubmitJobRequest& request);
absl::Status ValidateResult(const v1::TaskResult& result);
absl::Status ValidateWorker(const v1::Worker& worker);
absl::Status ValidateLease(const v1::Lease& lease);

// FailedPrecondition, if there is such a file.
absl::Status RequireUploaded(const v1::File* missing);

}  // namespace kiln
