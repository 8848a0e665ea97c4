#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "kiln/v1/workers.pb.h"
#include "service/queue/change_signal.h"
#include "service/queue/held_inputs.h"
#include "service/queue/lease_timer.h"
#include "service/queue/placement.h"
#include "service/queue/step.h"

namespace kiln {

struct QueueOptions {
  // That of this program. Its cached results count while no worker is connected.
  std::string build;
  // If not, the queue is a local run's: it splits no task, merges none, and explains no wait.
  bool is_shared = true;
  // If not empty, what comes before a job's id in its URL.
  std::string job_url_start;
  int64_t max_unfinished_per_owner = INT64_MAX;
  std::function<void(const Event&)> on_event = [](const Event&) {};
};

// How the queue stands, for metrics.
struct Census {
  int64_t queued_jobs = 0;
  int64_t running_jobs = 0;
  // By the device and the tags that they need, with commas between.
  std::map<std::string, int64_t> ready_tasks;
  int64_t running_tasks = 0;
};

// The job service without its transport: the daemon puts gRPC in front of one, and a local run calls its own.
// No job's fate depends on anything outside the store, so many may share one. Errors are as protos/kiln/v1
// documents them. Safe to call from any thread.
class Queue {
 public:
  // Workers renew ten times within it, so only a dead or cut-off one loses its task.
  static constexpr std::chrono::milliseconds kLeaseTime{5000};
  // How long a job waits for the build or the renderer that began it, before it starts over on another.
  static constexpr std::chrono::milliseconds kStrandedTime{15'000};

  Queue(Store& store, Archive& archive, QueueOptions options);
  ~Queue() { store_.Listen({}); }

  // For clients, in queue.cc. The caller checks the spec.
  absl::StatusOr<v1::Job> Submit(const std::string& kind, const v1::SubmitJobRequest& request);
  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::Job> Cancel(const std::string& id);
  absl::StatusOr<v1::Job> Retry(const std::string& id);
  absl::StatusOr<v1::Job> SetPriority(const std::string& id, int priority);
  // A JPEG of the latest frame that it drew, while it runs. Otherwise "".
  absl::StatusOr<std::string> Preview(const std::string& id);
  absl::StatusOr<v1::ListResultsResponse> ListResults(const v1::ListResultsRequest& request);
  absl::StatusOr<v1::ReadLogsResponse> ReadLogs(const v1::ReadLogsRequest& request);

  // For workers, in queue_work.cc.
  // What claims have seen of the ready tasks. Those made at one moment can share it, and most then need no
  // query.
  using Glance = std::optional<std::vector<LaneHead>>;
  // Does not wait. `holder` is the name of the caller's token, if it has one.
  absl::StatusOr<v1::ClaimTaskResponse> Claim(const v1::Worker& worker, Glance& glance,
                                              const std::string& holder = "");
  // PermissionDenied unless each digest is that of an input of a task that `holder` has on lease.
  absl::Status CheckHeld(const std::string& holder, Digests digests);
  absl::StatusOr<v1::RenewLeaseResponse> Renew(const v1::RenewLeaseRequest& request);
  absl::Status Finish(const v1::FinishTaskRequest& request);

  // For those who run it, in queue_upkeep.cc.
  // Call it a few times a second, from one thread. With `expire`, each overdue lease counts as a lost worker.
  absl::Status Tend(bool expire);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::StatusOr<v1::DrainWorkersResponse> Drain(const v1::DrainWorkersRequest& request);
  absl::StatusOr<v1::PurgeCacheResponse> Purge(const v1::PurgeCacheRequest& request);
  absl::StatusOr<Census> TakeCensus();

  ChangeSignal& job_changes() { return job_changes_; }
  ChangeSignal& new_work() { return new_work_; }

 private:
  // In a transaction. `work` may run more than once, and only the last time counts.
  absl::Status Run(const std::function<absl::Status(Step&)>& work);

  template <typename Result, typename Work>
  absl::StatusOr<Result> RunFor(Work work) {
    absl::StatusOr<Result> result;
    KILN_RETURN_IF_ERROR(Run([&](Step& step) { return (result = work(step)).status(); }));
    return result;
  }

  // NotFound if there is none.
  static absl::StatusOr<JobRecord> FindJob(Step& step, const std::string& id, bool lock = false);
  // Adds what is not in the record.
  v1::Job Describe(Step& step, const JobRecord& record) const;
  // Notes that it is present, and returns a crew that has it.
  std::shared_ptr<const Crew> Greet(const v1::Worker& worker);
  absl::StatusOr<bool> HasRoomElsewhere(const v1::RenewLeaseRequest& request);
  absl::Status ExpireLeases();
  absl::Status FreeFollowers();
  absl::Status RescueStranded();

  Store& store_;
  Archive& archive_;
  const QueueOptions options_;
  Roster roster_;
  Turns turns_;
  // By lane: when it was first seen to be stranded.
  std::map<std::string, int64_t> stranded_since_ms_;
  LeaseTimer lease_timer_;
  HeldInputs held_inputs_;
  ChangeSignal job_changes_;
  ChangeSignal new_work_;
};

}  // namespace kiln
