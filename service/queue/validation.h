// Checks on what clients and workers send. Each failure is InvalidArgument, unless it says otherwise.
#pragma once

#include "base/status.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/workers.pb.h"

namespace kiln {

absl::Status ValidateFileCount(int files);
absl::Status ValidateBlob(const v1::Blob& blob);
absl::Status ValidateFile(const v1::File& file);
absl::Status ValidateStaleFiles(const v1::StaleFiles& stale);
absl::Status ValidateFileSet(const v1::FileSet& set);
// Accepts "software", "gpu", a device's index or "".
absl::Status ValidateDevice(const std::string& device);
// Splits comma-separated lists of tags, as flags give them. The result is sorted, and has each tag once.
std::vector<std::string> SplitTags(const std::vector<std::string>& lists);
// Splits the tags as they were typed, and turns "gpu" into the device.
absl::Status SettleTags(v1::JobOptions& options);
absl::Status ValidateTags(const google::protobuf::RepeatedPtrField<std::string>& tags);
absl::Status ValidateOptions(const v1::JobOptions& options);
// Checks all but the spec, which the job's kind checks.
absl::Status ValidateRequest(const v1::SubmitJobRequest& request);
absl::Status ValidateResult(const v1::TaskResult& result);
absl::Status ValidateWorker(const v1::Worker& worker);
absl::Status ValidateLease(const v1::Lease& lease);

// Returns FailedPrecondition that names `missing`, unless that is null.
absl::Status RequireUploaded(const v1::File* missing);

}  // namespace kiln
