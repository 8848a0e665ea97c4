#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "kiln/v1/blobs.pb.h"
#include "kiln/v1/jobs.pb.h"
#include "kiln/v1/workers.pb.h"
#include "service/store/blob_store.h"

namespace kiln {

// Every call of protos/kiln/v1, with deadlines and retries, behind a header free of gRPC. A daemon that does
// not answer gives Unavailable. Safe to call from any thread.
class Connection : NonCopyable {
 public:
  // Calls ride out an outage of up to `patience`, such as a restart. A daemon that has never answered gets
  // two seconds at most.
  Connection(std::string address, std::chrono::seconds patience);
  ~Connection();

  const std::string& address() const { return address_; }

  absl::StatusOr<v1::Job> SubmitJob(const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> GetJob(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const v1::ListJobsRequest& request);
  // Returns the job once it has finished.
  absl::StatusOr<v1::Job> WatchJob(const std::string& id,
                                   const std::function<void(const v1::Job&)>& on_change);
  absl::StatusOr<v1::Job> CancelJob(const std::string& id);
  absl::StatusOr<v1::Job> RetryJob(const std::string& id);
  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request);
  absl::StatusOr<v1::ReadLogsResponse> ReadLogs(const v1::ReadLogsRequest& request);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::StatusOr<v1::Server> GetServer();

  absl::StatusOr<v1::FindMissingBlobsResponse> FindMissingBlobs(const v1::FindMissingBlobsRequest& request);
  absl::Status UploadBlobs(const v1::UploadBlobsRequest& request);
  // After an outage, the content is asked for again from its start.
  absl::Status UploadBlob(const IncomingBlob& blob);
  absl::StatusOr<v1::DownloadBlobsResponse> DownloadBlobs(const v1::DownloadBlobsRequest& request);
  // After an outage, the sink carries on where it was.
  absl::Status DownloadBlob(const std::string& sha256, const ChunkSink& sink);

  absl::StatusOr<v1::ClaimTaskResponse> ClaimTask(const v1::ClaimTaskRequest& request);
  absl::StatusOr<v1::RenewLeaseResponse> RenewLease(const v1::RenewLeaseRequest& request);
  absl::StatusOr<v1::FinishTaskResponse> FinishTask(const v1::FinishTaskRequest& request);
  // Ends ClaimTask calls, present and future, with Cancelled.
  void StopWaiting();

 private:
  class Calls;

  std::string address_;
  std::unique_ptr<Calls> calls_;
};

}  // namespace kiln
