#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/files.h"
#include "base/non_copyable.h"
#include "kiln/v1/workers.pb.h"
#include "service/process/input_broker.h"

namespace kiln {

// Where a slot gets its tasks and leaves their results: a daemon, or a local run's own queue. Claim, Renew
// and Finish are the calls of protos/kiln/v1/workers.proto. Safe to call from any thread.
class TaskSource : NonCopyable {
 public:
  // Long transfers poll this, and give up once it returns false.
  using IsWanted = std::function<bool()>;

  virtual ~TaskSource() = default;

  // Slots claim tasks only while this returns true.
  virtual bool IsOpen() const = 0;
  // Waits a little for a task.
  virtual absl::StatusOr<v1::ClaimTaskResponse> Claim() = 0;
  virtual absl::StatusOr<v1::RenewLeaseResponse> Renew(v1::RenewLeaseRequest request) = 0;
  virtual absl::Status Finish(const v1::FinishTaskRequest& request) = 0;

  // Brings the task's inputs to this machine, and says where each digest's content lies.
  virtual absl::StatusOr<InputLocations> FetchInputs(const v1::Task& task, const IsWanted& is_wanted) = 0;
  // Stores the result's files, which lie in `folder` under their digests.
  virtual absl::Status StoreOutputs(const v1::TaskResult& result, const Path& folder,
                                    const IsWanted& is_wanted) = 0;

  // Removes what is kept only to save time. It is called when this machine's disk is full.
  virtual void FreeSpace() {}

  // Returns how long a task may wait for a failing file store while its daemon answers. Unset means no wait.
  virtual std::optional<std::chrono::seconds> StorePatience() const { return std::nullopt; }
};

}  // namespace kiln
