// The queue as workers see it.
#include <algorithm>

#include "base/text.h"
#include "service/messages.h"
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

// The job must be locked.
absl::StatusOr<LeaseRecord> LogFor(Transaction& store, const v1::Lease& claimed,
                                   const google::protobuf::RepeatedPtrField<std::string>& lines) {
  std::optional<LeaseRecord> lease = store.FindLease(claimed.job_id(), claimed.task());
  if (!lease || lease->attempt != claimed.attempt()) return LeaseIsOver();
  for (const std::string& line : lines) store.AppendLog(lease->job_id, lease->task_name, Printable(line));
  return *std::move(lease);
}

// Leaves `response` alone if the task went elsewhere, or needs no worker.
void ClaimFrom(Step& step, const std::string& lane, const v1::Worker& worker, const std::string& holder,
               v1::ClaimTaskResponse& response, bool& is_empty) {
  std::optional<JobRecord> job = step.store.LockFirstJob(lane);
  is_empty = !job;
  std::optional<TaskRecord> task = job ? step.store.FirstReadyTask(lane, *job) : std::nullopt;
  if (!task) return;
  std::optional<v1::Assignment> assignment =
      JobGraph(step, *std::move(job))
          .Lease(*std::move(task), worker, holder, step.store.NowMs() + Queue::kLeaseTime.count());
  if (assignment) *response.mutable_assignment() = *std::move(assignment);
}

}  // namespace

std::shared_ptr<const Crew> Queue::Greet(const v1::Worker& worker) {
  if (roster_.Note(worker)) {
    options_.on_event(
        {.text = "worker " + worker.name() + " joined, with " + worker.renderer(), .worker = worker.name()});
    // It may be one that was away, and has orders or strikes.
    if (options_.is_shared) roster_.Sync(store_).IgnoreError();
  }
  return roster_.crew();
}

absl::StatusOr<v1::ClaimTaskResponse> Queue::Claim(const v1::Worker& worker, Glance& glance,
                                                   const std::string& holder) {
  const std::shared_ptr<const Crew> crew = Greet(worker);
  v1::ClaimTaskResponse response;
  if (const WorkerRecord* record = crew->Find(worker.id()); record != nullptr && !crew->TakesWork(*record)) {
    response.set_drain(record->order != WorkerRecord::kWork);
    return response;
  }
  if (!glance) {
    KILN_ASSIGN_OR_RETURN(glance,
                          RunFor<std::vector<LaneHead>>([](Step& step) { return step.store.ListLanes(); }));
  }
  for (int tries = 0; tries < kMostTries; ++tries) {
    const LaneHead* head = turns_.Choose(*glance, worker, *crew);
    if (head == nullptr) return response;
    bool is_empty = false;
    KILN_RETURN_IF_ERROR(Run([&](Step& step) {
      response.Clear();
      ClaimFrom(step, head->id, worker, holder, response, is_empty);
      return absl::OkStatus();
    }));
    if (response.has_assignment()) {
      turns_.NoteServed(head->lane.owner());
      return response;
    }
    if (is_empty) glance->erase(glance->begin() + (head - glance->data()));
  }
  new_work_.Notify();
  return response;
}

absl::Status Queue::CheckHeld(const std::string& holder, Digests digests) {
  KILN_RETURN_IF_ERROR(store_.Transact([&](Transaction& store) {
    held_inputs_.Subtract(store, holder, digests);
    return absl::OkStatus();
  }));
  if (digests.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError("a worker's token reads only the inputs of the tasks that it holds");
}

absl::StatusOr<bool> Queue::HasRoomElsewhere(const v1::RenewLeaseRequest& request) {
  return RunFor<bool>([&](Step& step) {
    const std::optional<JobRecord> job = step.store.FindJob(request.lease().job_id());
    const std::optional<TaskRecord> task =
        step.store.FindTask(request.lease().job_id(), request.lease().task());
    if (!job || !task) return false;
    std::set<std::string> full(task->full_on().begin(), task->full_on().end());
    full.insert(request.worker().id());
    return HasTaker(LaneOf(*job, *task), step.crew, full);
  });
}

absl::StatusOr<v1::RenewLeaseResponse> Queue::Renew(const v1::RenewLeaseRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateLease(request.lease()));
  v1::RenewLeaseResponse response;
  if (request.has_worker()) {
    const std::shared_ptr<const Crew> crew = Greet(request.worker());
    const WorkerRecord* record = crew->Find(request.worker().id());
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
  return Run([&](Step& step) {
    std::optional<JobRecord> job = step.store.LockJob(claimed.job_id());
    std::optional<TaskRecord> task = step.store.FindTask(claimed.job_id(), claimed.task());
    if (!job || !task) return LeaseIsOver();
    // The worker missed our reply, and is saying it again.
    if (claimed.attempt() > 0 && task->reported_attempt() == claimed.attempt()) return absl::OkStatus();
    KILN_ASSIGN_OR_RETURN(const LeaseRecord lease, LogFor(step.store, claimed, request.log()));
    KILN_RETURN_IF_ERROR(RequireUploaded(archive_.Hold(step.store, *job, request.result().files())));
    task->set_reported_attempt(claimed.attempt());
    JobGraph(step, *std::move(job)).Finish(*std::move(task), lease, request.result());
    return absl::OkStatus();
  });
}

}  // namespace kiln
