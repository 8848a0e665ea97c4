#pragma once

#include <deque>
#include <map>
#include <string>

#include "formats/problem_codes.h"
#include "service/queue/step.h"

namespace kiln {

// The state machine of one job and its tasks, within one transaction, which must have locked the job. Every
// change of state goes through it, and each public method leaves the store consistent.
class JobGraph {
 public:
  // A task whose machine fails is tried this many more times.
  static constexpr int kRetries = 3;
  // How long a retry waits for another worker than the one that failed.
  static constexpr int64_t kAvoidMs = 60'000;
  // The code of the fault that ends a lease that has run out.
  static constexpr ProblemCode kWorkerLost = "worker-lost";

  JobGraph(Step& step, JobRecord record) : step_(step), store_(step.store), record_(std::move(record)) {}

  const JobRecord& record() const { return record_; }
  const v1::Job& job() const { return record_.job(); }

  // Starts a job that has just been inserted, from its planning task.
  void Start(const v1::Task& planning);
  // Hands a ready task to a worker. Nothing if it need not run, as an identical one is running or has just
  // ended.
  std::optional<v1::Assignment> Lease(TaskRecord task, const v1::Worker& worker, const std::string& holder,
                                      int64_t expires_ms);
  // Ends a running task's attempt.
  void Finish(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  // For tasks whose identical ones have ended, well or not.
  void StopFollowing(const std::vector<int>& tasks);
  // Forgets the plan and all that was done, so that another build or renderer can do it. No task may be
  // running.
  void StartOver();
  void Cancel();
  void Retry();
  void SetPriority(int priority);

 private:
  void Release(TaskRecord task);
  bool TakeFromCache(TaskRecord& task, const v1::Task& whole);
  void TieRenderer(const std::string& renderer);
  void Accept(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  void Conclude(TaskRecord& task, v1::TaskResult result, bool cached);
  void Succeed(TaskRecord& task, bool cached);
  void Fail(TaskRecord& task);
  void AddTasks(const v1::Task& planning, const v1::Plan& plan);
  void Refuse(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  void TakeBack(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  void CancelTasks();
  void Fault(TaskRecord task, const LeaseRecord& lease, v1::TaskResult result);
  // `avoided_worker` is for a task that becomes ready.
  void SetState(TaskRecord& task, internal::TaskState state, const std::string& avoided_worker = "");
  void SetJobState(v1::JobState state);
  void ForEachTask(const std::function<void(TaskRecord&)>& visit);
  void UnblockDependants();
  void Settle();
  // An empty `task` means the job as a whole.
  void Log(const std::string& task, Event event);
  void LogEnd(const TaskRecord& task, const std::string& outcome, const std::string& text);
  double SecondsSince(int64_t time_ms) const;

  Step& step_;
  Transaction& store_;
  JobRecord record_;
  // The one whose attempt is ending.
  std::string worker_name_;
  // Tasks that no longer wait for anything. A list and not recursion, since a chain of cache hits may be
  // long.
  std::deque<int> unblocked_;
  // By task: how many of its dependencies have succeeded since it was stored. Many may at once, from the
  // cache.
  std::map<int, int> newly_met_;
};

}  // namespace kiln
