// Which worker gets which task, and why a job is waiting.
#pragma once

#include <mutex>
#include <span>

#include "service/queue/roster.h"

namespace kiln {

// What all of the job's tasks need.
Lane LaneOf(const JobRecord& job);
// What one of them needs.
Lane LaneOf(const JobRecord& job, const TaskRecord& task);
// Whether a worker could run the lane's tasks, other than those with these ids.
bool HasTaker(const Lane& lane, const Crew& crew, const std::set<std::string>& excluded = {});
// What the worker would draw on, for a job that asks for that device.
std::string RendererFor(const v1::Worker& worker, const std::string& device);

// Those whose cached results the job may use. Until it is planned, they are those of the workers that could
// run it.
std::set<std::string> UsableBuilds(const JobRecord& job, const Crew& crew, const std::string& own_build);

// Whether only the build or the renderer that the lane is tied to keeps the crew from it.
bool IsStranded(const Lane& lane, const Crew& crew);
// Completes "waiting for ...", or is empty. The job must be unfinished.
std::string WhyWaiting(const JobRecord& job, const Crew& crew);

// Chooses by priority. Among equals, owners take turns, and each one's oldest job goes first. Each daemon
// keeps its own turns, as nothing but the order depends on them. Safe to call from any thread.
class Turns {
 public:
  // Null if the worker may take from none.
  const LaneHead* Choose(std::span<const LaneHead> lanes, const v1::Worker& worker, const Crew& crew);
  void NoteServed(const std::string& owner);

 private:
  std::mutex mutex_;
  std::map<std::string, uint64_t> last_turns_;
  uint64_t turn_ = 0;
};

}  // namespace kiln
