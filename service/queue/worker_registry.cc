#include "service/queue/worker_registry.h"

#include <cstdlib>

namespace kiln {
namespace {

constexpr int64_t kWriteEveryMs = 1000;

}  // namespace

const WorkerRecord* WorkerPool::Find(const std::string& id) const {
  const auto found = workers.find(id);
  return found == workers.end() ? nullptr : &found->second;
}

bool WorkerPool::IsSetAside(const WorkerRecord& worker) const {
  return worker.strikes >= kStrikesAllowed && as_of_ms < worker.struck_ms + kSetAsideMs;
}

bool WorkerRegistry::Note(const v1::Worker& worker) {
  const std::lock_guard lock(mutex_);
  unwritten_.try_emplace(worker.id(), worker);
  if (pool_->Find(worker.id()) != nullptr) return false;
  auto grown = std::make_shared<WorkerPool>(*pool_);
  grown->workers[worker.id()].worker = worker;
  pool_ = std::move(grown);
  return true;
}

absl::Status WorkerRegistry::Sync(Store& store) {
  const std::lock_guard one_at_a_time(syncing_);
  auto read = std::make_shared<WorkerPool>();
  KILN_RETURN_IF_ERROR(store.Run([&](Transaction& transaction) {
    read->as_of_ms = transaction.NowMs();
    std::vector<v1::Worker> due;
    {
      const std::lock_guard lock(mutex_);
      std::erase_if(unwritten_, [&](const auto& note) {
        const WorkerRecord* known = pool_->Find(note.first);
        const bool is_due = known == nullptr || std::abs(read->as_of_ms - known->heard_ms) >= kWriteEveryMs;
        if (is_due) due.push_back(note.second);
        return is_due;
      });
    }
    for (const v1::Worker& worker : due) transaction.NoteWorker(worker);
    for (const WorkerRecord& record : transaction.ListWorkers(read->as_of_ms - kPresentMs)) {
      // One that was last heard in the future has been silent since the clock was set back.
      if (record.heard_ms < read->as_of_ms + kPresentMs) read->workers[record.worker.id()] = record;
    }
  }));
  const std::lock_guard lock(mutex_);
  // Keep the workers that joined during the transaction.
  for (const auto& [id, worker] : unwritten_) read->workers.try_emplace(id, WorkerRecord{worker});
  pool_ = std::move(read);
  return absl::OkStatus();
}

std::shared_ptr<const WorkerPool> WorkerRegistry::pool() const {
  const std::lock_guard lock(mutex_);
  return pool_;
}

}  // namespace kiln
