#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kiln/v1/workers.pb.h"
#include "service/queue/change_signal.h"
#include "service/queue/group_commit.h"
#include "service/queue/held_inputs.h"
#include "service/queue/lease_timer.h"
#include "service/queue/placement.h"
#include "service/queue/queue_transaction.h"

namespace kiln {

struct QueueOptions {
  // This program's build id. That build's cached results are used while no worker is connected.
  std::string build;
  // It is false for a local run, whose queue does not split tasks, merge identical ones or explain waits.
  bool is_shared = true;
  // If not empty, a job's URL is this followed by its id.
  std::string job_url_start;
  int64_t max_unfinished_per_owner = INT64_MAX;
  std::function<void(const Event&)> on_event = [](const Event&) {};
};

// The numbers of jobs and tasks in the queue, for metrics.
struct QueueStats {
  int64_t queued_jobs = 0;
  int64_t running_jobs = 0;
  // The key is the device and the tags that the tasks need, with commas between.
  std::map<std::string, int64_t> ready_tasks;
  int64_t running_tasks = 0;
};

// The job service without its transport: the daemon puts gRPC in front of one, and a local run calls its own.
// No job's fate depends on anything outside the store, so many may share one. Errors are as protos/kiln/v1
// documents them. Safe to call from any thread.
class Queue {
 public:
  // Workers renew a lease ten times within this, so only a dead or cut-off one loses its task.
  static constexpr std::chrono::milliseconds kLeaseTime{5000};
  // How long a job waits for the build or the renderer that began it, before it starts over on another.
  static constexpr std::chrono::milliseconds kStrandedTime{15'000};

  Queue(Store& store, ResultStore& results, QueueOptions options);
  ~Queue() { store_.Listen({}); }

  // The calls for clients, in queue.cc. The caller of Submit must have checked the spec.
  absl::StatusOr<v1::Job> Submit(const std::string& kind, const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<google::protobuf::Any> GetSpec(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::Job> Cancel(const std::string& id);
  absl::StatusOr<v1::Job> Retry(const std::string& id);
  absl::StatusOr<v1::Job> SetPriority(const std::string& id, int priority);
  // Returns a JPEG of the latest frame that a running job drew, or "".
  absl::StatusOr<std::string> Preview(const std::string& id);
  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request);
  absl::StatusOr<v1::ReadLogsResponse> ReadLogs(const v1::ReadLogsRequest& request);

  // The calls for workers, in queue_claims.cc and queue_work.cc.
  struct Claimant {
    const v1::Worker* worker;
    // The name of the caller's token, if any.
    std::string holder;
    // It is called at most once, with a task, an order to drain or an error. `worker` is not read afterwards.
    std::function<void(absl::StatusOr<v1::ClaimTaskResponse>)> answer;
    // Whether the caller has given up, and so must not be given a task.
    std::function<bool()> is_gone = [] { return false; };
  };
  // Leases a task to each worker for which one is ready now.
  void Claim(std::span<const Claimant> claimants);
  absl::StatusOr<v1::ClaimTaskResponse> Claim(const v1::Worker& worker);
  // Returns PermissionDenied unless each digest is an input of a task that `holder` has on lease.
  absl::Status CheckHeld(const std::string& holder, Digests digests);
  absl::StatusOr<v1::RenewLeaseResponse> Renew(const v1::RenewLeaseRequest& request);
  absl::Status Finish(const v1::FinishTaskRequest& request);

  // The calls for the daemon and its admins, in queue_upkeep.cc.
  // Syncs the workers, and releases tasks that wait in vain. With `expire`, each overdue lease also counts as
  // a lost worker. Call it a few times a second, from one thread.
  absl::Status Maintain(bool expire);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::StatusOr<v1::DrainWorkersResponse> Drain(const v1::DrainWorkersRequest& request);
  absl::StatusOr<v1::PurgeCacheResponse> Purge(const v1::PurgeCacheRequest& request);
  absl::StatusOr<QueueStats> Stats();

  ChangeSignal& job_changes() { return job_changes_; }
  ChangeSignal& new_work() { return new_work_; }

 private:
  // Runs `work` in a transaction. It may run more than once, and only the last run counts.
  absl::Status Run(const std::function<absl::Status(QueueTransaction&)>& work);

  template <typename Result, typename Work>
  absl::StatusOr<Result> RunFor(Work work) {
    absl::StatusOr<Result> result;
    KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) { return (result = work(txn)).status(); }));
    return result;
  }

  // Returns NotFound if there is no such job.
  static absl::StatusOr<JobRecord> FindJob(QueueTransaction& txn, const std::string& id, bool lock = false);
  // Returns the job with the fields that are not stored: its progress, what it waits for and its URL.
  v1::Job Describe(QueueTransaction& txn, const JobRecord& record) const;
  // Notes that a worker is present, and returns a pool that includes it.
  std::shared_ptr<const WorkerPool> RegisterWorker(const v1::Worker& worker);
  // Registers the workers, answers those that must drain, and returns those that may have a task.
  std::vector<const Claimant*> RegisterClaimants(std::span<const Claimant> claimants);
  // Answers some of the first claimants from the lane, and returns how many. Returns nothing if the lane is
  // empty.
  std::optional<size_t> ClaimFrom(const LaneHead& head, std::span<const Claimant* const> claimants);
  // Takes reports on one job, in one transaction.
  absl::Status FinishAll(std::span<const v1::FinishTaskRequest* const> group);
  absl::StatusOr<bool> HasRoomElsewhere(const v1::RenewLeaseRequest& request);
  absl::Status ExpireLeases();
  absl::Status FreeFollowers();
  absl::Status RescueStranded();

  Store& store_;
  ResultStore& results_;
  const QueueOptions options_;
  WorkerRegistry registry_;
  FairScheduler scheduler_;
  // For each stranded lane, the time at which it was first seen to be stranded.
  std::map<std::string, int64_t> stranded_since_ms_;
  LeaseTimer lease_timer_;
  HeldInputs held_inputs_;
  GroupCommit<v1::FinishTaskRequest> reports_;
  ChangeSignal job_changes_;
  ChangeSignal new_work_;
};

}  // namespace kiln
