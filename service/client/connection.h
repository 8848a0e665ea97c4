#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "kiln/v1/admin.pb.h"
#include "kiln/v1/blobs.pb.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/workers.pb.h"
#include "service/client/connection_options.h"
#include "service/store/blob_store.h"

namespace kiln {

class RpcRunner;

// Offers every call of protos/kiln/v1, with deadlines and retries, behind a header that is free of gRPC. A
// call returns Unavailable if no daemon answers. Safe to call from any thread.
class Connection : NonCopyable {
 public:
  // Retries calls through an outage of up to `patience`, or two seconds at most if the daemon never answered.
  Connection(ConnectionOptions options, std::chrono::seconds patience);
  ~Connection();

  // Returns the address of the daemon in use.
  const std::string& address() const;

  absl::StatusOr<v1::Job> SubmitJob(const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> GetJob(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const v1::ListJobsRequest& request);
  // Waits for the job to finish, and returns it. `on_change` sees its progress meanwhile.
  absl::StatusOr<v1::Job> WatchJob(const std::string& id,
                                   const std::function<void(const v1::Job&)>& on_change);
  absl::StatusOr<v1::Job> CancelJob(const std::string& id);
  absl::StatusOr<v1::Job> RetryJob(const std::string& id);
  absl::StatusOr<v1::Job> SetJobPriority(const v1::SetJobPriorityRequest& request);
  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request);
  absl::StatusOr<v1::ReadLogsResponse> ReadLogs(const v1::ReadLogsRequest& request);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::StatusOr<v1::Server> GetServer();

  absl::StatusOr<v1::FindMissingBlobsResponse> FindMissingBlobs(const v1::FindMissingBlobsRequest& request);
  absl::Status UploadBlobs(const v1::UploadBlobsRequest& request);
  // Streams one blob. After an outage, it reads the content again from the start.
  absl::Status UploadBlob(const IncomingBlob& blob);
  absl::StatusOr<v1::DownloadBlobsResponse> DownloadBlobs(const v1::DownloadBlobsRequest& request);
  // Streams one blob. After an outage, the sink gets only the bytes that it has not had yet.
  absl::Status DownloadBlob(const v1::Blob& blob, const ChunkSink& sink);

  // Returns Cancelled as soon as `stop` is requested.
  absl::StatusOr<v1::ClaimTaskResponse> ClaimTask(const v1::ClaimTaskRequest& request,
                                                  const std::stop_token& stop);
  absl::StatusOr<v1::RenewLeaseResponse> RenewLease(const v1::RenewLeaseRequest& request);
  absl::StatusOr<v1::FinishTaskResponse> FinishTask(const v1::FinishTaskRequest& request);

  absl::StatusOr<v1::CreateTokenResponse> CreateToken(const v1::CreateTokenRequest& request);
  absl::StatusOr<v1::ListTokensResponse> ListTokens();
  absl::Status RevokeToken(const std::string& name);
  absl::StatusOr<v1::DrainWorkersResponse> DrainWorkers(const v1::DrainWorkersRequest& request);
  absl::StatusOr<v1::PurgeCacheResponse> PurgeCache(const v1::PurgeCacheRequest& request);

 private:
  std::unique_ptr<RpcRunner> rpc_;
};

}  // namespace kiln
