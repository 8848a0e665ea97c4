#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "service/client/connection.h"
#include "service/store/blob_folder.h"
#include "service/worker/shutdown.h"
#include "service/worker/task_source.h"

namespace kiln {

// Gets tasks from a farm's daemons, with a bounded cache of their inputs. Each slot must keep to one thread.
class RemoteSource : public TaskSource {
 public:
  using Clock = std::chrono::steady_clock;

  RemoteSource(Connection& daemon, BlobFolder& cache, uint64_t cache_bytes,
               std::chrono::seconds store_patience, v1::Worker worker, Shutdown& shutdown)
      : daemon_(daemon),
        cache_(cache),
        cache_bytes_(cache_bytes),
        store_patience_(store_patience),
        worker_(std::move(worker)),
        shutdown_(shutdown) {}

  absl::StatusOr<v1::ClaimTaskResponse> Claim() override;
  absl::StatusOr<v1::RenewLeaseResponse> Renew(v1::RenewLeaseRequest request) override;
  absl::Status Finish(const v1::FinishTaskRequest& request) override;
  absl::StatusOr<InputLocations> FetchInputs(const v1::Task& task, const IsWanted& is_wanted) override;
  absl::Status StoreOutputs(const v1::TaskResult& result, const Path& folder,
                            const IsWanted& is_wanted) override;
  void FreeSpace() override;
  std::optional<std::chrono::seconds> StorePatience() const override { return store_patience_; }
  bool IsOpen() const override { return !shutdown_.is_draining(); }

  // Returns whether a daemon has ever answered.
  bool has_joined() const { return has_joined_; }
  // Returns how long all slots have been without a task.
  Clock::duration IdleTime() const;
  // Returns the time since any slot began a claim or a renewal, which a healthy one does every few seconds.
  Clock::duration SilentTime() const { return Clock::now() - last_call_.load(); }

 private:
  void BeginTask(const v1::Assignment& assignment);
  void EndTask();
  // The caller must hold the mutex.
  void TrimCache(uint64_t max_bytes);
  void NoteAnswer(const absl::Status& status);

  Connection& daemon_;
  BlobFolder& cache_;
  const uint64_t cache_bytes_;
  const std::chrono::seconds store_patience_;
  const v1::Worker worker_;
  Shutdown& shutdown_;
  std::atomic<bool> has_joined_ = false;
  std::atomic<bool> reachable_ = true;
  std::atomic<uint64_t> bytes_since_trim_ = UINT64_MAX / 2;
  std::atomic<Clock::time_point> last_call_ = Clock::now();
  mutable std::mutex mutex_;
  // For each busy slot's thread, the digests of its task's inputs.
  std::map<std::thread::id, std::set<std::string>> busy_slots_;
  Clock::time_point idle_since_ = Clock::now();
};

}  // namespace kiln
