#include <algorithm>

#include "base/text.h"
#include "service/queue/job_graph.h"
#include "service/queue/queue.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

// A claim that meets this many tasks that need no worker makes way for the next.
constexpr int kMostTries = 32;
constexpr size_t kMostPreviewBytes = 256 << 10;

absl::Status LeaseIsOver() {
  return absl::AbortedError("the lease is over: the job was cancelled, or the task went to another worker");
}

// Appends a worker's lines to the job's log, and returns its lease if it still holds. The job must be locked.
absl::StatusOr<LeaseRecord> LogFor(Transaction& store, const v1::Lease& claimed,
                                   const google::protobuf::RepeatedPtrField<std::string>& lines) {
  std::optional<LeaseRecord> lease = store.FindLease(claimed.job_id(), claimed.task());
  if (!lease || lease->attempt != claimed.attempt()) return LeaseIsOver();
  for (const std::string& line : lines) store.AppendLog(lease->job_id, lease->task_name, Printable(line));
  return *std::move(lease);
}

// Leases the lane's first task. It leaves `response` alone if that went elsewhere, or needs no worker.
void ClaimFrom(QueueTransaction& txn, const std::string& lane, const v1::Worker& worker,
               const std::string& holder, v1::ClaimTaskResponse& response, bool& is_empty) {
  std::optional<JobRecord> job = txn.store.LockFirstJob(lane);
  is_empty = !job;
  std::optional<TaskRecord> task = job ? txn.store.FirstReadyTask(lane, *job) : std::nullopt;
  if (!task) return;
  std::optional<v1::Assignment> assignment =
      JobGraph(txn, *std::move(job))
          .Lease(*std::move(task), worker, holder, txn.store.NowMs() + Queue::kLeaseTime.count());
  if (assignment) *response.mutable_assignment() = *std::move(assignment);
}

}  // namespace

std::shared_ptr<const WorkerPool> Queue::RegisterWorker(const v1::Worker& worker) {
  if (registry_.Note(worker)) {
    options_.on_event(
        {.text = "worker " + worker.name() + " joined, with " + worker.renderer(), .worker = worker.name()});
    // The worker may be one that was away, and has orders or strikes in the store.
    if (options_.is_shared) registry_.Sync(store_).IgnoreError();
  }
  return registry_.pool();
}

absl::StatusOr<v1::ClaimTaskResponse> Queue::Claim(const v1::Worker& worker, LaneSnapshot& snapshot,
                                                   const std::string& holder) {
  const std::shared_ptr<const WorkerPool> pool = RegisterWorker(worker);
  v1::ClaimTaskResponse response;
  if (const WorkerRecord* record = pool->Find(worker.id()); record != nullptr && !pool->TakesWork(*record)) {
    response.set_drain(record->order != WorkerRecord::kWork);
    return response;
  }
  if (!snapshot) {
    KILN_ASSIGN_OR_RETURN(snapshot, store_.Run(&Transaction::ListLanes));
  }
  for (int tries = 0; tries < kMostTries; ++tries) {
    const LaneHead* head = scheduler_.Choose(*snapshot, worker, *pool);
    if (head == nullptr) return response;
    bool is_empty = false;
    KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) {
      response.Clear();
      ClaimFrom(txn, head->id, worker, holder, response, is_empty);
      return absl::OkStatus();
    }));
    if (response.has_assignment()) {
      scheduler_.NoteServed(head->lane.owner());
      return response;
    }
    if (is_empty) snapshot->erase(snapshot->begin() + (head - snapshot->data()));
  }
  new_work_.Notify();
  return response;
}

absl::Status Queue::CheckHeld(const std::string& holder, Digests digests) {
  KILN_RETURN_IF_ERROR(
      store_.Run([&](Transaction& store) { held_inputs_.Subtract(store, holder, digests); }));
  if (digests.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError("a worker's token reads only the inputs of the tasks that it holds");
}

absl::StatusOr<bool> Queue::HasRoomElsewhere(const v1::RenewLeaseRequest& request) {
  return RunFor<bool>([&](QueueTransaction& txn) {
    const std::optional<JobRecord> job = txn.store.FindJob(request.lease().job_id());
    const std::optional<TaskRecord> task =
        txn.store.FindTask(request.lease().job_id(), request.lease().task());
    if (!job || !task) return false;
    std::set<std::string> full(task->full_on().begin(), task->full_on().end());
    full.insert(request.worker().id());
    return HasEligibleWorker(LaneOf(*job, *task), txn.pool, full);
  });
}

absl::StatusOr<v1::RenewLeaseResponse> Queue::Renew(const v1::RenewLeaseRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateLease(request.lease()));
  v1::RenewLeaseResponse response;
  if (request.has_worker()) {
    const std::shared_ptr<const WorkerPool> pool = RegisterWorker(request.worker());
    const WorkerRecord* record = pool->Find(request.worker().id());
    response.set_stop(record != nullptr && record->order == WorkerRecord::kStop);
  }
  const double progress = request.progress() > 1e-6 ? std::min(request.progress(), 1.0) : 0;
  const auto renew = [&](Transaction& store) {
    // Most renewals have no lines, and so need not wait for the job.
    if (!request.log().empty()) {
      store.LockJob(request.lease().job_id());
      KILN_RETURN_IF_ERROR(LogFor(store, request.lease(), request.log()).status());
    }
    if (!request.preview().empty() && request.preview().size() <= kMostPreviewBytes)
      store.SetPreview(request.lease(), request.preview());
    const bool is_held = store.RenewLease(request.lease(), progress, Printable(request.waiting_for(), 500),
                                          store.NowMs() + kLeaseTime.count());
    return is_held ? absl::OkStatus() : LeaseIsOver();
  };
  KILN_RETURN_IF_ERROR(store_.Transact(renew));
  job_changes_.Notify();
  response.set_hand_back(request.disk_full() && HasRoomElsewhere(request).value_or(false));
  return response;
}

absl::Status Queue::Finish(const v1::FinishTaskRequest& request) {
  const v1::Lease& claimed = request.lease();
  KILN_RETURN_IF_ERROR(ValidateLease(claimed));
  KILN_RETURN_IF_ERROR(ValidateResult(request.result()));
  return Run([&](QueueTransaction& txn) {
    std::optional<JobRecord> job = txn.store.LockJob(claimed.job_id());
    std::optional<TaskRecord> task = txn.store.FindTask(claimed.job_id(), claimed.task());
    if (!job || !task) return LeaseIsOver();
    // The worker missed our reply, and is saying it again.
    if (claimed.attempt() > 0 && task->reported_attempt() == claimed.attempt()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(const LeaseRecord lease, LogFor(txn.store, claimed, request.log()));
    KILN_RETURN_IF_ERROR(RequireUploaded(results_.Hold(txn.store, *job, request.result().files())));
    task->set_reported_attempt(claimed.attempt());
    JobGraph(txn, *std::move(job)).Finish(*std::move(task), lease, request.result());
    return absl::OkStatus();
  });
}

}  // namespace kiln
