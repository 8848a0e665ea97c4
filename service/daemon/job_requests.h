// The requests about jobs that gRPC and HTTP share. protos/kiln/v1/jobs.proto documents their errors.
#pragma once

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

}  // namespace kiln
