#include "service/queue/held_inputs.h"

#include "service/queue/task_records.h"

namespace kiln {

std::shared_ptr<const Digests> HeldInputs::InputsOf(Transaction& store, const LeaseRecord& lease) {
  if (const std::lock_guard lock(mutex_); known_.contains(lease.id())) return known_.at(lease.id());
  auto digests = std::make_shared<Digests>();
  const std::optional<TaskRecord> task = store.FindTask(lease.job_id, lease.task);
  if (!task) return digests;
  const v1::Task whole = WithDependencies(store, *task);
  for (const v1::File& file : whole.inputs()) digests->insert(file.blob().sha256());
  // A transaction that has failed finds nothing, and what it left out must not be remembered.
  if (!store.FindLease(lease.job_id, lease.task)) return digests;
  const std::lock_guard lock(mutex_);
  return known_[lease.id()] = std::move(digests);
}

void HeldInputs::Subtract(Transaction& store, const std::string& holder, Digests& digests) {
  std::set<LeaseId> live;
  for (const LeaseRecord& lease : store.ListLeases("")) {
    live.insert(lease.id());
    // Anyone may read the inputs of a lease that was taken with no token.
    if (digests.empty() || (!lease.holder.empty() && lease.holder != holder)) continue;
    const std::shared_ptr<const Digests> inputs = InputsOf(store, lease);
    std::erase_if(digests, [&](const std::string& digest) { return inputs->contains(digest); });
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(known_, [&](const auto& entry) { return !live.contains(entry.first); });
}

}  // namespace kiln
