#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "service/client/submission.h"
#include "service/process/child.h"

namespace kiln {

// Where a command's job runs: on a daemon, or in this process's own children.
class Backend : NonCopyable {
 public:
  virtual ~Backend() = default;

  // Starts whatever is slow to start, while the caller is still listing the job's inputs.
  virtual void WarmUp() {}
  virtual absl::StatusOr<v1::Job> Submit(const Submission& submission, const TransferProgress& on_upload) = 0;
  // Waits for the job to finish, and returns it. `on_change` sees its progress meanwhile.
  virtual absl::StatusOr<v1::Job> Wait(const std::string& id,
                                       const std::function<void(const v1::Job&)>& on_change) = 0;
  // Cancels the job. Another thread may call this during Wait.
  virtual absl::StatusOr<v1::Job> Cancel(const std::string& id) = 0;
  virtual absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request) = 0;
  virtual absl::Status Fetch(std::span<const v1::Blob> blobs, const BlobConsumer& consume,
                             const TransferProgress& on_download) = 0;
};

// `daemon` must outlive the backend.
std::unique_ptr<Backend> NewRemoteBackend(Connection& daemon);

struct LocalOptions {
  // If unset, no results are kept after the run.
  std::optional<Path> cache_folder;
  uint64_t cache_bytes = 0;
  // The threads are divided among the job processes.
  int threads = 1;
  int max_processes = 1;
  Path job_program = SiblingProgram("kiln-job");
};

// Runs the whole service in this process for one job: a queue on an in-memory database, and a worker's slots.
absl::StatusOr<std::unique_ptr<Backend>> NewLocalBackend(const LocalOptions& options);

}  // namespace kiln
