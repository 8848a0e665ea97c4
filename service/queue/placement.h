// Decides which worker gets which task, and explains why a job is waiting. A lane is the line of ready tasks
// that have the same priority, owner and needs.
#pragma once

#include <mutex>
#include <span>

#include "service/queue/worker_registry.h"

namespace kiln {

// Returns the lane for what all of the job's tasks need.
Lane LaneOf(const JobRecord& job);
// Returns the lane for one task, which may need more.
Lane LaneOf(const JobRecord& job, const TaskRecord& task);
// Returns whether any worker, other than those with the `excluded` ids, could run the lane's tasks.
bool HasEligibleWorker(const Lane& lane, const WorkerPool& pool, const std::set<std::string>& excluded = {});
// Returns the renderer that the worker would use for a job that asks for that device.
std::string RendererFor(const v1::Worker& worker, const std::string& device);

// Returns the builds whose cached results the job may use. Until the job is planned, they are those of the
// workers that could run it.
std::set<std::string> UsableBuilds(const JobRecord& job, const WorkerPool& pool,
                                   const std::string& own_build);

// Returns whether the lane would have a worker, were it not tied to one build or renderer.
bool IsStranded(const Lane& lane, const WorkerPool& pool);
// Returns words that complete "waiting for ...", or "" if the job is not waiting. It must be unfinished.
std::string WhyWaiting(const JobRecord& job, const WorkerPool& pool);

// Chooses the lane that a worker takes its next task from. The highest priority goes first. Among equals,
// owners take turns, and each one's oldest job goes first. Each daemon counts turns for itself, as nothing
// but the order depends on them. Safe to call from any thread.
class FairScheduler {
 public:
  // Returns null if the worker may take from none of the lanes.
  const LaneHead* Choose(std::span<const LaneHead> lanes, const v1::Worker& worker, const WorkerPool& pool);
  void NoteServed(const std::string& owner);

 private:
  std::mutex mutex_;
  std::map<std::string, uint64_t> last_turns_;
  uint64_t turn_ = 0;
};

}  // namespace kiln
