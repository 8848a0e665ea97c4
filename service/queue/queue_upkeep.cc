// The queue as those who run it see it. Any number of daemons may do any of this at once.
#include <fmt/core.h>

#include <algorithm>

#include "service/messages.h"
#include "service/queue/job_graph.h"
#include "service/queue/queue.h"

namespace kiln {
namespace {

bool IsCalled(const v1::Worker& worker, const std::string& name) {
  return worker.id() == name || worker.name() == name ||
         worker.name().substr(0, worker.name().rfind(':')) == name;
}

Digests CacheKeysOf(Transaction& store, const JobRecord& job) {
  constexpr int kPage = 256;
  Digests keys;
  for (int first = 0; first <= job.job().tasks().total(); first += kPage) {
    for (const TaskRecord& task : store.ListTasks(job.job().id(), first, kPage))
      keys.insert(task.cache_key());
  }
  return keys;
}

std::string NeedsOf(const Lane& lane) {
  std::string needs = lane.device();
  for (const std::string& tag : std::set(lane.tags().begin(), lane.tags().end()))
    needs.append(needs.empty() ? "" : ",").append(tag);
  return needs;
}

}  // namespace

absl::Status Queue::Tend(bool expire) {
  KILN_RETURN_IF_ERROR(roster_.Sync(store_));
  if (expire) KILN_RETURN_IF_ERROR(ExpireLeases());
  KILN_RETURN_IF_ERROR(FreeFollowers());
  return RescueStranded();
}

absl::Status Queue::ExpireLeases() {
  const auto now = std::chrono::steady_clock::now();
  const auto is_overdue = [&](const LeaseRecord& lease, Step& step) {
    return lease.expires_ms <= step.store.NowMs() || lease_timer_.Unrenewed(lease, now) >= kLeaseTime;
  };
  KILN_ASSIGN_OR_RETURN(const auto overdue, RunFor<std::vector<LeaseRecord>>([&](Step& step) {
                          std::vector<LeaseRecord> leases = step.store.ListLeases("");
                          lease_timer_.Observe(leases, std::chrono::steady_clock::now());
                          std::erase_if(leases,
                                        [&](const LeaseRecord& lease) { return !is_overdue(lease, step); });
                          return leases;
                        }));
  for (const LeaseRecord& seen : overdue) {
    KILN_RETURN_IF_ERROR(Run([&](Step& step) {
      std::optional<JobRecord> job = step.store.LockJob(seen.job_id);
      std::optional<TaskRecord> task = step.store.FindTask(seen.job_id, seen.task);
      const std::optional<LeaseRecord> lease = step.store.FindLease(seen.job_id, seen.task);
      if (!job || !task || !lease || !is_overdue(*lease, step)) return absl::OkStatus();
      JobGraph(step, *std::move(job))
          .Finish(*std::move(task), *lease,
                  FailedResult(v1::TaskResult::OUTCOME_FAULT, JobGraph::kWorkerLost,
                               "its worker stopped answering"));
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status Queue::FreeFollowers() {
  using Followers = std::map<std::string, std::vector<int>>;
  KILN_ASSIGN_OR_RETURN(const Followers freed,
                        RunFor<Followers>([](Step& step) { return step.store.ListFreedFollowers(); }));
  for (const auto& followers : freed) {
    KILN_RETURN_IF_ERROR(Run([&](Step& step) {
      if (std::optional<JobRecord> job = step.store.LockJob(followers.first))
        JobGraph(step, *std::move(job)).StopFollowing(followers.second);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status Queue::RescueStranded() {
  KILN_ASSIGN_OR_RETURN(const auto lanes,
                        RunFor<std::vector<LaneHead>>([](Step& step) { return step.store.ListLanes(); }));
  const std::shared_ptr<const Crew> crew = roster_.crew();
  std::map<std::string, int64_t> since_ms;
  for (const LaneHead& head : lanes) {
    if (IsStranded(head.lane, *crew))
      since_ms[head.id] =
          std::min(stranded_since_ms_.try_emplace(head.id, crew->as_of_ms).first->second, crew->as_of_ms);
  }
  stranded_since_ms_ = std::move(since_ms);
  for (const auto& stranded : stranded_since_ms_) {
    constexpr int kJobsAtOnce = 20;
    bool more = crew->as_of_ms - stranded.second >= kStrandedTime.count();
    for (int i = 0; i < kJobsAtOnce && more; ++i) {
      KILN_RETURN_IF_ERROR(Run([&](Step& step) {
        std::optional<JobRecord> job = step.store.LockFirstJob(stranded.first);
        more = job && step.store.FirstReadyTask(stranded.first, *job) &&
               step.store.ListLeases(job->job().id()).empty();
        if (more) JobGraph(step, *std::move(job)).StartOver();
        return absl::OkStatus();
      }));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListWorkersResponse> Queue::ListWorkers() {
  return RunFor<v1::ListWorkersResponse>([](Step& step) {
    std::map<std::string, v1::WorkerStatus*> by_id;
    v1::ListWorkersResponse list;
    for (const auto& [id, record] : step.crew.workers) {
      v1::WorkerStatus& status = *(by_id[id] = list.add_workers());
      *status.mutable_worker() = record.worker;
      status.set_draining(record.order != WorkerRecord::kWork);
      status.set_set_aside(step.crew.IsSetAside(record));
    }
    for (const LeaseRecord& lease : step.store.ListLeases("")) {
      if (!by_id.contains(lease.worker_id)) continue;
      v1::RunningTask& task = *by_id[lease.worker_id]->add_tasks();
      task.set_job_id(lease.job_id);
      task.set_name(lease.task_name);
      task.set_progress(lease.progress);
    }
    std::sort(list.mutable_workers()->begin(), list.mutable_workers()->end(),
              [](const v1::WorkerStatus& a, const v1::WorkerStatus& b) {
                return a.worker().name() < b.worker().name();
              });
    return list;
  });
}

absl::StatusOr<v1::DrainWorkersResponse> Queue::Drain(const v1::DrainWorkersRequest& request) {
  KILN_RETURN_IF_ERROR(roster_.Sync(store_));
  v1::DrainWorkersResponse response;
  KILN_RETURN_IF_ERROR(Run([&](Step& step) {
    for (const auto& [id, record] : step.crew.workers) {
      if (!IsCalled(record.worker, request.worker())) continue;
      step.store.OrderWorker(id, request.now() ? WorkerRecord::kStop : WorkerRecord::kDrain);
      response.add_names(record.worker.name());
    }
    return absl::OkStatus();
  }));
  if (response.names().empty()) {
    return absl::NotFoundError(fmt::format("no worker \"{}\" is connected; `kiln workers` lists them",
                                           Printable(request.worker(), 200)));
  }
  KILN_RETURN_IF_ERROR(roster_.Sync(store_));
  return response;
}

absl::StatusOr<v1::PurgeCacheResponse> Queue::Purge(const v1::PurgeCacheRequest& request) {
  KILN_RETURN_IF_ERROR(Require(request.all() || !request.job_id().empty() || !request.worker().empty(),
                               "say what to purge: a job's results, a worker's, or all"));
  return RunFor<v1::PurgeCacheResponse>([&](Step& step) -> absl::StatusOr<v1::PurgeCacheResponse> {
    ResultChoice choice{.worker = Printable(request.worker()),
                        .unused_since_ms = request.all() ? INT64_MAX : 0};
    if (request.has_job_id()) {
      KILN_ASSIGN_OR_RETURN(const JobRecord job, FindJob(step, request.job_id()));
      choice.keys = CacheKeysOf(step.store, job);
    }
    v1::PurgeCacheResponse response;
    response.set_results(step.store.CountResults(choice));
    if (!request.dry_run()) step.store.DeleteResults(choice);
    return response;
  });
}

absl::StatusOr<Census> Queue::TakeCensus() {
  return RunFor<Census>([](Step& step) {
    Census census{.queued_jobs = step.store.CountJobs(v1::JOB_STATE_QUEUED),
                  .running_jobs = step.store.CountJobs(v1::JOB_STATE_RUNNING),
                  .running_tasks = std::ssize(step.store.ListLeases(""))};
    for (const LaneHead& head : step.store.ListLanes())
      census.ready_tasks[NeedsOf(head.lane)] += step.store.CountReadyTasks(head.id);
    return census;
  });
}

}  // namespace kiln
