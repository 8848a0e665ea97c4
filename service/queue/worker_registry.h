#pragma once

#include <memory>
#include <mutex>

#include "service/store/store.h"

namespace kiln {

// A snapshot of the workers that any daemon has heard from lately.
struct WorkerPool {
  // A worker with this many strikes gets no tasks for a while, and then one more chance.
  static constexpr int kStrikesAllowed = 3;
  static constexpr int64_t kSetAsideMs = 600'000;

  // Returns null if that worker is absent.
  const WorkerRecord* Find(const std::string& id) const;
  bool IsSetAside(const WorkerRecord& worker) const;
  bool TakesWork(const WorkerRecord& worker) const {
    return worker.order == WorkerRecord::kWork && !IsSetAside(worker);
  }

  // The key is the worker's id.
  std::map<std::string, WorkerRecord> workers;
  int64_t as_of_ms = 0;
};

// Keeps the worker pool up to date. Workers call far too often for each call to be written to the store, so
// calls are noted here and written in bulk. Safe to call from any thread.
class WorkerRegistry {
 public:
  // A worker that is silent for this long is absent.
  static constexpr int64_t kPresentMs = 5000;

  // Notes that a worker has called, and returns whether it is new to the pool.
  bool Note(const v1::Worker& worker);
  // Writes the notes to the store, and reads back the workers of all daemons.
  absl::Status Sync(Store& store);

  std::shared_ptr<const WorkerPool> pool() const;

 private:
  std::mutex syncing_;
  mutable std::mutex mutex_;
  std::map<std::string, v1::Worker> unwritten_;
  std::shared_ptr<const WorkerPool> pool_ = std::make_shared<WorkerPool>();
};

}  // namespace kiln
