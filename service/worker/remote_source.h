#pragma once

#include <atomic>
#include <mutex>

#include "service/client/connection.h"
#include "service/store/blob_folder.h"
#include "service/worker/task_source.h"

namespace kiln {

// A daemon's tasks, with a bounded cache of their inputs.
class RemoteSource : public TaskSource {
 public:
  RemoteSource(Connection& daemon, BlobFolder& cache, v1::Worker worker)
      : daemon_(daemon), cache_(cache), worker_(std::move(worker)) {}

  absl::StatusOr<v1::ClaimTaskResponse> Claim() override;
  absl::Status Renew(v1::RenewLeaseRequest request) override;
  absl::Status Finish(const v1::FinishTaskRequest& request) override;
  absl::StatusOr<std::map<std::string, Path>> FetchInputs(const v1::Task& task,
                                                          const IsWanted& is_wanted) override;
  Path ScratchRoot() const override { return cache_.scratch(); }
  absl::Status StoreOutputs(const v1::TaskResult& result, const Path& folder,
                            const IsWanted& is_wanted) override;
  bool IsWorthWaiting(const absl::Status& status) const override;

 private:
  Connection& daemon_;
  BlobFolder& cache_;
  const v1::Worker worker_;
  std::atomic<bool> reachable_ = true;
  std::atomic<uint64_t> bytes_since_trim_ = UINT64_MAX / 2;
};

}  // namespace kiln
