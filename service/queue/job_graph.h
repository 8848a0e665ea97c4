#pragma once

#include <deque>
#include <map>
#include <string>

#include "formats/problem_codes.h"
#include "service/queue/queue_transaction.h"

namespace kiln {

// The state machine of one job and its tasks, within one transaction, which must have locked the job. Every
// change of state goes through it, and each public method leaves the store consistent, except that any number
// of calls to Lease and Finish need one to Settle after them.
class JobGraph {
 public:
  // A task whose machine fails is tried this many more times.
  static constexpr int kRetries = 3;
  // How long a retry waits for another worker than the one that failed.
  static constexpr int64_t kAvoidMs = 60'000;
  // The problem code for a task whose lease ran out.
  static constexpr ProblemCode kWorkerLost = "worker-lost";

  JobGraph(QueueTransaction& txn, JobRecord record)
      : txn_(txn), store_(txn.store), record_(std::move(record)) {}

  const JobRecord& record() const { return record_; }
  const v1::Job& job() const { return record_.job(); }

  // Starts a job that has just been inserted, from its planning task.
  void Start(const v1::Task& planning);
  // Hands a ready task to a worker. Returns nothing if an identical task is running or has just ended.
  std::optional<v1::Assignment> Lease(TaskRecord task, const v1::Worker& worker, const std::string& holder,
                                      int64_t expires_ms);
  // Ends a running task's attempt.
  void Finish(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  // Releases the tasks that have become unblocked, ends the job if all have ended, and stores its record.
  void Settle();
  // Releases tasks that were waiting for identical ones, now that those have succeeded or failed.
  void StopFollowing(const std::vector<int>& tasks);
  // Forgets the plan and all work done, so that another build or renderer can do it. No task may be running.
  void StartOver();
  void Cancel();
  void Retry();
  void SetPriority(int priority);

 private:
  // Makes an unblocked task ready, unless the cache has its result.
  void Release(TaskRecord task);
  bool TakeFromCache(TaskRecord& task, const v1::Task& whole);
  // Pins all parts of the job's split tasks to one renderer, unless they are pinned already.
  void TieRenderer(const std::string& renderer);
  // Caches and concludes a successful attempt.
  void Accept(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  // Stores a task's final result, and makes the task succeed or fail by it.
  void Conclude(TaskRecord& task, v1::TaskResult result, bool cached);
  void Succeed(TaskRecord& task, bool cached);
  void Fail(TaskRecord& task);
  void AddTasks(const v1::Task& planning, const v1::Plan& plan);
  // These end an attempt that was refused, and one that was handed back.
  void Refuse(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  void TakeBack(TaskRecord task, const LeaseRecord& lease, const v1::TaskResult& result);
  void CancelTasks();
  // Ends an attempt whose machine failed, and queues the task again if it has retries left.
  void Fault(TaskRecord task, const LeaseRecord& lease, v1::TaskResult result);
  // A task that becomes ready prefers any worker to `avoided_worker`.
  void SetState(TaskRecord& task, internal::TaskState state, const std::string& avoided_worker = "");
  void SetJobState(v1::JobState state);
  void UnblockDependants();
  // An empty `task` means the job as a whole.
  void Log(const std::string& task, Event event);
  void LogEnd(const TaskRecord& task, const std::string& outcome, const std::string& text);
  double SecondsSince(int64_t time_ms) const;

  QueueTransaction& txn_;
  Transaction& store_;
  JobRecord record_;
  // The name of the worker whose attempt is ending.
  std::string worker_name_;
  // Tasks that no longer wait for anything. A queue avoids recursion, as a chain of cache hits may be long.
  std::deque<int> unblocked_;
  // How many of each task's dependencies have succeeded since it was stored. Cache hits may add many at once.
  std::map<int, int> newly_met_;
};

}  // namespace kiln
