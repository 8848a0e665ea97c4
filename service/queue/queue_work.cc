#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"
#include "service/queue/job_graph.h"
#include "service/queue/queue.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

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

absl::Status TakeReport(QueueTransaction& txn, const v1::FinishTaskRequest& request, JobGraph& graph) {
  const v1::Lease& claimed = request.lease();
  std::optional<TaskRecord> task = txn.store.FindTask(claimed.job_id(), claimed.task());
  if (!task) return LeaseIsOver();
  // The worker missed our reply, and is saying it again.
  if (claimed.attempt() > 0 && task->reported_attempt() == claimed.attempt()) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(const LeaseRecord lease, LogFor(txn.store, claimed, request.log()));
  KILN_RETURN_IF_ERROR(
      RequireUploaded(txn.cache.results().Hold(txn.store, graph.record(), request.result().files())));
  task->set_reported_attempt(claimed.attempt());
  graph.Finish(*std::move(task), lease, request.result());
  return absl::OkStatus();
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

absl::Status Queue::FinishAll(std::span<const v1::FinishTaskRequest* const> group) {
  // Identical jobs then lock their results' rows in one order.
  std::vector requests(group.begin(), group.end());
  std::ranges::stable_sort(requests, {}, [](const auto* request) { return request->lease().task(); });
  return Run([&](QueueTransaction& txn) {
    std::optional<JobRecord> job = txn.store.LockJob(requests[0]->lease().job_id());
    if (!job) return LeaseIsOver();
    JobGraph graph(txn, *std::move(job));
    for (const v1::FinishTaskRequest* request : requests)
      KILN_RETURN_IF_ERROR(TakeReport(txn, *request, graph));
    graph.Settle();
    return absl::OkStatus();
  });
}

absl::Status Queue::Finish(const v1::FinishTaskRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateLease(request.lease()));
  KILN_RETURN_IF_ERROR(ValidateResult(request.result()));
  // Any other outcome may cancel the rest of the job.
  if (request.result().outcome() != v1::TaskResult::OUTCOME_SUCCEEDED) return FinishAll(std::array{&request});
  return reports_.Run(request.lease().job_id(), request, std::bind_front(&Queue::FinishAll, this));
}

}  // namespace kiln
