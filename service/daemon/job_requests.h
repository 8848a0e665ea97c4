// The requests about jobs that gRPC and HTTP share. protos/kiln/v1/jobs.proto documents their errors.
#pragma once

#include "kiln/v1/blobs.pb.h"
#include "service/daemon/services.h"

namespace kiln {

v1::Server DescribeServer(const DaemonParts& parts);
v1::ListKindsResponse DescribeKinds(const DaemonParts& parts);

absl::StatusOr<v1::Job> SubmitJobFor(const Caller& caller, v1::SubmitJobRequest request,
                                     const DaemonParts& parts);
absl::StatusOr<v1::CommandLine> CommandLineOfJob(const std::string& id, const DaemonParts& parts);
absl::StatusOr<v1::Job> CancelJobFor(const Caller& caller, const std::string& id, const DaemonParts& parts);
absl::StatusOr<v1::Job> RetryJobFor(const Caller& caller, const std::string& id, const DaemonParts& parts);
absl::StatusOr<v1::Job> SetJobPriorityFor(const Caller& caller, const v1::SetJobPriorityRequest& request,
                                          const DaemonParts& parts);

// Returns InvalidArgument if the blob is malformed, or larger than the caller may upload.
absl::Status CheckIncoming(const DaemonParts& parts, const Caller& caller, const v1::Blob& blob);
absl::StatusOr<v1::FindMissingBlobsResponse> FindMissingFor(const DaemonParts& parts, const Caller& caller,
                                                            const v1::FindMissingBlobsRequest& request);

}  // namespace kiln
