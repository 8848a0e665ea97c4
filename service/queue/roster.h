#pragma once

#include <memory>
#include <mutex>

#include "service/store/store.h"

namespace kiln {

// The workers that any daemon has heard from lately, as this one last learnt of them.
struct Crew {
  // A worker with this many strikes gets no tasks for a while, and then one more chance.
  static constexpr int kStrikesAllowed = 3;
  static constexpr int64_t kSetAsideMs = 600'000;

  // Null if it is absent.
  const WorkerRecord* Find(const std::string& id) const;
  bool IsSetAside(const WorkerRecord& worker) const;
  bool TakesWork(const WorkerRecord& worker) const {
    return worker.order == WorkerRecord::kWork && !IsSetAside(worker);
  }

  // By id.
  std::map<std::string, WorkerRecord> workers;
  int64_t as_of_ms = 0;
};

// Keeps the crew. Workers call far too often for each call to be written down, so they are noted here, and
// passed on in bulk. Safe to call from any thread.
class Roster {
 public:
  // A worker that is silent for this long is absent.
  static constexpr int64_t kPresentMs = 5000;

  // Returns whether it is new.
  bool Note(const v1::Worker& worker);
  // Writes the notes, and reads everyone's.
  absl::Status Sync(Store& store);

  std::shared_ptr<const Crew> crew() const;

 private:
  std::mutex syncing_;
  mutable std::mutex mutex_;
  std::map<std::string, v1::Worker> unwritten_;
  std::shared_ptr<const Crew> crew_ = std::make_shared<Crew>();
};

}  // namespace kiln
