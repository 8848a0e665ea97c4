#pragma once

#include <deque>
#include <map>
#include <string>

#include "service/queue/result_cache.h"
#include "service/store/store.h"

namespace kiln {

// The state machine of one job and its tasks, within one transaction. Every change of state goes through it,
// and each public method leaves the store consistent.
class JobGraph {
 public:
  // A task whose machine fails is tried this many more times.
  static constexpr int kRetries = 3;

  JobGraph(Transaction& store, const ResultCache& cache, JobRecord record)
      : store_(store), cache_(cache), record_(std::move(record)) {}

  const v1::Job& job() const { return record_.job(); }

  // Starts a new job from its planning task.
  void Start(const v1::Task& planning);
  // Hands a ready task to a worker, and returns what the worker must run.
  v1::Task Lease(TaskRecord& task, const v1::Worker& worker, int64_t expires_ms);
  // Ends a running task's attempt.
  void Finish(TaskRecord task, const v1::TaskResult& result);
  void Cancel();
  void Retry();

 private:
  v1::Task WithDependencies(const TaskRecord& task);
  void Release(TaskRecord task);
  void Conclude(TaskRecord task, v1::TaskResult result, bool cached);
  void Succeed(TaskRecord& task, bool cached);
  void Fail(TaskRecord& task);
  void AddTasks(const v1::Task& planning, const v1::Plan& plan);
  void Fault(TaskRecord task, v1::TaskResult result);
  void SetState(TaskRecord& task, internal::TaskState state);
  void SetJobState(v1::JobState state);
  void ForEachTask(const std::function<void(TaskRecord&)>& visit);
  void UnblockDependants();
  void Settle();
  void Log(const TaskRecord& task, const std::string& text);

  Transaction& store_;
  const ResultCache& cache_;
  JobRecord record_;
  // Tasks that no longer wait for anything. A list and not recursion, since a chain of cache hits may be
  // long.
  std::deque<int> unblocked_;
  // By task: how many of its dependencies have succeeded since it was stored. Many may at once, from the
  // cache.
  std::map<int, int> newly_met_;
};

}  // namespace kiln
