#include "service/queue/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace kiln {
namespace {

bool Suits(const v1::Worker& worker, const Lane& lane) {
  const auto has_tag = [&](const std::string& tag) { return std::ranges::count(worker.tags(), tag) > 0; };
  return std::ranges::count(worker.devices(), lane.device()) > 0 &&
         std::ranges::all_of(lane.tags(), has_tag) &&
         (lane.build().empty() || lane.build() == worker.build()) &&
         (lane.renderer().empty() || lane.renderer() == RendererFor(worker, lane.device()));
}

bool IsTooSmall(const v1::Worker& worker, const Lane& lane) {
  return lane.exceeded_memory_bytes() > 0 && worker.memory_bytes() <= lane.exceeded_memory_bytes();
}

struct LaneCapacity {
  LaneCapacity(const Lane& lane, const WorkerPool& pool) {
    for (const auto& [id, record] : pool.workers) {
      if (!Suits(record.worker, lane)) continue;
      ++present;
      if (!pool.TakesWork(record) || id == lane.avoided_worker() || IsTooSmall(record.worker, lane)) continue;
      slots += std::max(record.worker.slots(), 1);
      busy += record.running;
    }
  }

  int present = 0;
  // These count only workers that take work, less the avoided one and those with too little memory.
  int slots = 0;
  int busy = 0;
};

Lane Untied(Lane lane) {
  lane.clear_build();
  lane.clear_renderer();
  return lane;
}

std::string DescribeNeeds(const Lane& lane) {
  std::string text = "a worker";
  if (!lane.device().empty()) text += " with --device " + lane.device();
  if (!lane.tags().empty())
    text += " tagged " + JoinNames(std::vector(lane.tags().begin(), lane.tags().end()));
  return text;
}

}  // namespace

Lane LaneOf(const JobRecord& job) {
  const v1::JobOptions& options = job.job().options();
  Lane lane;
  lane.set_priority(options.priority());
  lane.set_owner(job.job().owner());
  lane.set_device(options.device());
  *lane.mutable_tags() = options.tags();
  lane.set_build(job.build());
  return lane;
}

Lane LaneOf(const JobRecord& job, const TaskRecord& task) {
  Lane lane = LaneOf(job);
  if (task.planned().has_first_part()) lane.set_renderer(job.part_renderer());
  lane.set_exceeded_memory_bytes(task.exceeded_memory_bytes());
  return lane;
}

bool HasEligibleWorker(const Lane& lane, const WorkerPool& pool, const std::set<std::string>& excluded) {
  return std::ranges::any_of(pool.workers, [&](const auto& entry) {
    const auto& [id, record] = entry;
    return !excluded.contains(id) && pool.TakesWork(record) && Suits(record.worker, lane) &&
           !IsTooSmall(record.worker, lane);
  });
}

std::string RendererFor(const v1::Worker& worker, const std::string& device) {
  const auto found = worker.renderers().find(device);
  return found == worker.renderers().end() ? worker.renderer() : found->second;
}

std::set<std::string> UsableBuilds(const JobRecord& job, const WorkerPool& pool,
                                   const std::string& own_build) {
  if (!job.build().empty()) return {job.build()};
  const Lane lane = LaneOf(job);
  std::set<std::string> builds;
  for (const auto& [id, record] : pool.workers) {
    if (pool.TakesWork(record) && Suits(record.worker, lane)) builds.insert(record.worker.build());
  }
  return builds.empty() ? std::set{own_build} : builds;
}

bool IsStranded(const Lane& lane, const WorkerPool& pool) {
  Lane anyone = lane;
  anyone.clear_avoided_worker();
  anyone.clear_exceeded_memory_bytes();
  return LaneCapacity(anyone, pool).slots == 0 && LaneCapacity(Untied(anyone), pool).slots > 0;
}

std::string WhyWaiting(const JobRecord& job, const WorkerPool& pool) {
  Lane lane = LaneOf(job);
  const LaneCapacity untied(Untied(lane), pool);
  if (untied.present == 0) return DescribeNeeds(lane);
  const bool is_planning = !job.planned() && job.job().state() == v1::JOB_STATE_RUNNING;
  if (is_planning || job.job().tasks().running() > 0) return "";
  if (job.following() > 0) return fmt::format("job {}, which is doing the same work", job.followed_job());
  if (untied.slots == 0) return DescribeNeeds(lane) + " that is not draining or set aside";
  const LaneCapacity supply(lane, pool);
  if (supply.slots == 0) return fmt::format("a worker of build {}, which planned it", lane.build());
  lane.set_renderer(job.part_renderer());
  if (LaneCapacity(lane, pool).slots == 0)
    return fmt::format("a worker with {}, which began it", lane.renderer());
  return supply.busy >= supply.slots ? fmt::format("a free slot ({} busy)", supply.slots) : "";
}

const LaneHead* FairScheduler::Choose(std::span<const LaneHead> lanes, const v1::Worker& worker,
                                      const WorkerPool& pool) {
  const std::lock_guard lock(mutex_);
  const auto rank = [&](const LaneHead& head) {
    const auto last = last_turns_.find(head.lane.owner());
    return std::tuple(-int64_t{head.lane.priority()}, last == last_turns_.end() ? 0 : last->second,
                      head.oldest_job, head.lane.avoided_worker().empty());
  };
  const LaneHead* best = nullptr;
  for (const LaneHead& head : lanes) {
    const Lane& lane = head.lane;
    if (!Suits(worker, lane) || (best != nullptr && rank(*best) <= rank(head))) continue;
    const bool is_avoided = lane.avoided_worker() == worker.id() && pool.as_of_ms < lane.avoid_until_ms();
    if ((!is_avoided && !IsTooSmall(worker, lane)) || LaneCapacity(lane, pool).slots == 0) best = &head;
  }
  return best;
}

void FairScheduler::NoteServed(const std::string& owner) {
  constexpr size_t kMostOwners = 10'000;
  const std::lock_guard lock(mutex_);
  if (last_turns_.size() > kMostOwners) last_turns_.clear();
  last_turns_[owner] = ++turn_;
}

}  // namespace kiln
