#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "kiln/v1/workers.pb.h"
#include "service/queue/change_signal.h"
#include "service/queue/result_cache.h"
#include "service/store/store.h"

namespace kiln {

// The job service without its transport: the daemon puts gRPC in front of one, and a local run calls its own.
// It holds no state outside the store. Errors are as protos/kiln/v1 documents them. Safe to call from any
// thread.
class Queue {
 public:
  // Workers renew ten times within it, so only a dead or cut-off one loses its task.
  static constexpr std::chrono::milliseconds kLeaseTime{5000};

  // Cached results count only if `build` made them.
  Queue(Store& store, BlobStore& blobs, std::string build) : store_(store), cache_(blobs, std::move(build)) {}

  // The caller checks the spec, and that the inputs can be had.
  absl::StatusOr<v1::Job> Submit(const std::string& kind, const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::Job> Cancel(const std::string& id);
  absl::StatusOr<v1::Job> Retry(const std::string& id);
  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request);
  absl::StatusOr<v1::ReadLogsResponse> ReadLogs(const v1::ReadLogsRequest& request);

  // Does not wait.
  absl::StatusOr<v1::ClaimTaskResponse> Claim(const v1::Worker& worker);
  absl::Status Renew(const v1::RenewLeaseRequest& request);
  // The caller checks that the result's files are stored.
  absl::Status Finish(const v1::FinishTaskRequest& request);

  absl::StatusOr<std::vector<LeaseRecord>> ListLeases();
  // Counts each overdue lease as a lost worker.
  absl::Status ExpireLeases();
  // Gives every lease its full time again, for when it was the queue that could not be reached.
  absl::Status ExtendLeases();

  ChangeSignal& changes() { return changes_; }

 private:
  // Runs `work` on a job's record, or fails with NotFound.
  template <typename Result, typename Work>
  absl::StatusOr<Result> WithJob(const std::string& id, Work work);

  Store& store_;
  ResultCache cache_;
  ChangeSignal changes_;
};

}  // namespace kiln
