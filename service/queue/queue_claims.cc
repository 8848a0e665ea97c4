// Hands ready tasks to workers. Those that wait for the same lane are served in one transaction.
#include <algorithm>
#include <array>

#include "service/queue/job_graph.h"
#include "service/queue/queue.h"

namespace kiln {
namespace {

using Claimants = std::span<const Queue::Claimant* const>;

// A claim that meets this many tasks that need no worker makes way for the next.
constexpr int kMostTries = 32;
// The first lease of a group is already running out while the others are made.
constexpr std::chrono::milliseconds kMostGroupTime{100};

// Returns assignments for some of the first claimants, from the lane's oldest job, or nothing if the lane is
// empty.
std::optional<std::vector<v1::Assignment>> LeaseReadyTasks(QueueTransaction& txn, const std::string& lane,
                                                           Claimants claimants) {
  std::optional<JobRecord> job = txn.store.LockFirstJob(lane);
  if (!job) return std::nullopt;
  const auto deadline = std::chrono::steady_clock::now() + kMostGroupTime;
  std::vector<TaskRecord> tasks = txn.store.FirstReadyTasks(lane, *job, static_cast<int>(claimants.size()));
  JobGraph graph(txn, *std::move(job));
  std::vector<v1::Assignment> assignments;
  for (TaskRecord& task : tasks) {
    const Queue::Claimant& next = *claimants[assignments.size()];
    // A part may tie the others to a renderer, which moves them to another lane.
    const bool may_tie_renderer = task.planned().has_first_part() && graph.record().part_renderer().empty();
    std::optional<v1::Assignment> assignment = graph.Lease(std::move(task), *next.worker, next.holder,
                                                           txn.store.NowMs() + Queue::kLeaseTime.count());
    if (assignment) assignments.push_back(*std::move(assignment));
    if (may_tie_renderer || std::chrono::steady_clock::now() > deadline) break;
  }
  graph.Settle();
  return assignments;
}

bool HaveOneOwner(std::span<const LaneHead> lanes) {
  return std::ranges::all_of(
      lanes, [&](const LaneHead& head) { return head.lane.owner() == lanes[0].lane.owner(); });
}

}  // namespace

std::optional<size_t> Queue::ClaimFrom(const LaneHead& head, Claimants claimants) {
  using Leased = std::optional<std::vector<v1::Assignment>>;
  absl::StatusOr<Leased> leased =
      RunFor<Leased>([&](QueueTransaction& txn) { return LeaseReadyTasks(txn, head.id, claimants); });
  if (!leased.ok()) {
    for (const Claimant* claimant : claimants) claimant->answer(leased.status());
    return claimants.size();
  }
  if (!*leased) return std::nullopt;
  size_t served = 0;
  for (v1::Assignment& assignment : **leased) {
    v1::ClaimTaskResponse response;
    *response.mutable_assignment() = std::move(assignment);
    scheduler_.NoteServed(head.lane.owner());
    claimants[served++]->answer(std::move(response));
  }
  return served;
}

void Queue::Claim(std::span<const Claimant> claimants) {
  const std::vector<const Claimant*> willing = RegisterClaimants(claimants);
  if (willing.empty()) return;
  const std::shared_ptr<const WorkerPool> pool = registry_.pool();
  absl::StatusOr<std::vector<LaneHead>> lanes = store_.Run(&Transaction::ListLanes);
  if (!lanes.ok()) {
    for (const Claimant* claimant : willing) claimant->answer(lanes.status());
    return;
  }
  const auto lane_for = [&](const Claimant* claimant) {
    return claimant->is_gone() ? nullptr : scheduler_.Choose(*lanes, *claimant->worker, *pool);
  };
  int tries = 0;
  for (Claimants rest = willing; !rest.empty();) {
    const LaneHead* head = lane_for(rest[0]);
    if (head == nullptr || tries++ == kMostTries) {
      if (head != nullptr) new_work_.Notify();
      rest = rest.subspan(1);
      tries = 0;
      continue;
    }
    // Several owners take turns task by task.
    const size_t most = HaveOneOwner(*lanes) ? std::min(rest.size(), kMostInGroup) : 1;
    size_t count = 1;
    while (count < most && lane_for(rest[count]) == head) ++count;
    const std::optional<size_t> answered = ClaimFrom(*head, rest.first(count));
    if (!answered) lanes->erase(lanes->begin() + (head - lanes->data()));
    if (answered.value_or(0) > 0) tries = 0;
    rest = rest.subspan(answered.value_or(0));
  }
}

std::vector<const Queue::Claimant*> Queue::RegisterClaimants(std::span<const Claimant> claimants) {
  std::vector<const Claimant*> willing;
  for (const Claimant& claimant : claimants) {
    const std::shared_ptr<const WorkerPool> pool = RegisterWorker(*claimant.worker);
    const WorkerRecord* record = pool->Find(claimant.worker->id());
    if (record == nullptr || pool->TakesWork(*record)) {
      willing.push_back(&claimant);
    } else if (record->order != WorkerRecord::kWork) {
      v1::ClaimTaskResponse response;
      response.set_drain(true);
      claimant.answer(std::move(response));
    }
  }
  return willing;
}

absl::StatusOr<v1::ClaimTaskResponse> Queue::Claim(const v1::Worker& worker) {
  absl::StatusOr<v1::ClaimTaskResponse> response = v1::ClaimTaskResponse();
  Claim(std::array{Claimant{&worker, "", [&](auto answer) { response = std::move(answer); }}});
  return response;
}

}  // namespace kiln
