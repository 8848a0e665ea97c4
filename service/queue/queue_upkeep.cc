// The queue's maintenance and admin calls. Any number of daemons may run any of them at once.
#include <fmt/core.h>

#include <algorithm>

#include "service/messages.h"
#include "service/queue/job_graph.h"
#include "service/queue/queue.h"
#include "service/queue/task_records.h"

namespace kiln {
namespace {

bool IsCalled(const v1::Worker& worker, const std::string& name) {
  return worker.id() == name || worker.name() == name ||
         worker.name().substr(0, worker.name().rfind(':')) == name;
}

std::string NeedsOf(const Lane& lane) {
  std::string needs = lane.device();
  for (const std::string& tag : std::set(lane.tags().begin(), lane.tags().end()))
    needs.append(needs.empty() ? "" : ",").append(tag);
  return needs;
}

}  // namespace

absl::Status Queue::Maintain(bool expire) {
  KILN_RETURN_IF_ERROR(registry_.Sync(store_));
  if (expire) KILN_RETURN_IF_ERROR(ExpireLeases());
  KILN_RETURN_IF_ERROR(FreeFollowers());
  return RescueStranded();
}

absl::Status Queue::ExpireLeases() {
  const auto now = std::chrono::steady_clock::now();
  const auto is_overdue = [&](const LeaseRecord& lease, Transaction& store) {
    return lease.expires_ms <= store.NowMs() || lease_timer_.Unrenewed(lease, now) >= kLeaseTime;
  };
  const auto list_overdue = [&](Transaction& store) {
    std::vector<LeaseRecord> leases = store.ListLeases("");
    lease_timer_.Observe(leases, std::chrono::steady_clock::now());
    std::erase_if(leases, [&](const LeaseRecord& lease) { return !is_overdue(lease, store); });
    return leases;
  };
  KILN_ASSIGN_OR_RETURN(const auto overdue, store_.Run(list_overdue));
  for (const LeaseRecord& seen : overdue) {
    KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) {
      std::optional<JobRecord> job = txn.store.LockJob(seen.job_id);
      std::optional<TaskRecord> task = txn.store.FindTask(seen.job_id, seen.task);
      const std::optional<LeaseRecord> lease = txn.store.FindLease(seen.job_id, seen.task);
      if (!job || !task || !lease || !is_overdue(*lease, txn.store)) return absl::OkStatus();
      JobGraph graph(txn, *std::move(job));
      graph.Finish(*std::move(task), *lease,
                   FaultResult(JobGraph::kWorkerLost, "its worker stopped answering"));
      graph.Settle();
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status Queue::FreeFollowers() {
  KILN_ASSIGN_OR_RETURN(const auto freed, store_.Run(&Transaction::ListFreedFollowers));
  for (const auto& followers : freed) {
    KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) {
      if (std::optional<JobRecord> job = txn.store.LockJob(followers.first))
        JobGraph(txn, *std::move(job)).StopFollowing(followers.second);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

absl::Status Queue::RescueStranded() {
  KILN_ASSIGN_OR_RETURN(const auto lanes, store_.Run(&Transaction::ListLanes));
  const std::shared_ptr<const WorkerPool> pool = registry_.pool();
  std::map<std::string, int64_t> since_ms;
  for (const LaneHead& head : lanes) {
    if (IsStranded(head.lane, *pool))
      since_ms[head.id] =
          std::min(stranded_since_ms_.try_emplace(head.id, pool->as_of_ms).first->second, pool->as_of_ms);
  }
  stranded_since_ms_ = std::move(since_ms);
  for (const auto& stranded : stranded_since_ms_) {
    constexpr int kJobsAtOnce = 20;
    bool more = pool->as_of_ms - stranded.second >= kStrandedTime.count();
    for (int i = 0; i < kJobsAtOnce && more; ++i) {
      KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) {
        std::optional<JobRecord> job = txn.store.LockFirstJob(stranded.first);
        more = job && !txn.store.FirstReadyTasks(stranded.first, *job, 1).empty() &&
               txn.store.ListLeases(job->job().id()).empty();
        if (more) JobGraph(txn, *std::move(job)).StartOver();
        return absl::OkStatus();
      }));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListWorkersResponse> Queue::ListWorkers() {
  return RunFor<v1::ListWorkersResponse>([](QueueTransaction& txn) {
    std::map<std::string, v1::WorkerStatus*> by_id;
    v1::ListWorkersResponse list;
    for (const auto& [id, record] : txn.pool.workers) {
      v1::WorkerStatus& status = *(by_id[id] = list.add_workers());
      *status.mutable_worker() = record.worker;
      status.set_draining(record.order != WorkerRecord::kWork);
      status.set_set_aside(txn.pool.IsSetAside(record));
    }
    for (const LeaseRecord& lease : txn.store.ListLeases("")) {
      if (!by_id.contains(lease.worker_id)) continue;
      v1::RunningTask& task = *by_id[lease.worker_id]->add_tasks();
      task.set_job_id(lease.job_id);
      task.set_name(lease.task_name);
      task.set_progress(lease.progress);
    }
    std::ranges::sort(*list.mutable_workers(), {}, [](const auto& status) { return status.worker().name(); });
    return list;
  });
}

absl::StatusOr<v1::DrainWorkersResponse> Queue::Drain(const v1::DrainWorkersRequest& request) {
  KILN_RETURN_IF_ERROR(registry_.Sync(store_));
  v1::DrainWorkersResponse response;
  KILN_RETURN_IF_ERROR(Run([&](QueueTransaction& txn) {
    for (const auto& [id, record] : txn.pool.workers) {
      if (!IsCalled(record.worker, request.worker())) continue;
      txn.store.OrderWorker(id, request.now() ? WorkerRecord::kStop : WorkerRecord::kDrain);
      response.add_names(record.worker.name());
    }
    return absl::OkStatus();
  }));
  if (response.names().empty()) {
    return absl::NotFoundError(fmt::format("no worker \"{}\" is connected; `kiln workers` lists them",
                                           Printable(request.worker(), 200)));
  }
  KILN_RETURN_IF_ERROR(registry_.Sync(store_));
  return response;
}

absl::StatusOr<v1::PurgeCacheResponse> Queue::Purge(const v1::PurgeCacheRequest& request) {
  KILN_RETURN_IF_ERROR(Require(request.all() || !request.job_id().empty() || !request.worker().empty(),
                               "say what to purge: a job's results, a worker's, or all"));
  return RunFor<v1::PurgeCacheResponse>([&](QueueTransaction& txn) -> absl::StatusOr<v1::PurgeCacheResponse> {
    ResultChoice choice{.worker = Printable(request.worker()),
                        .unused_since_ms = request.all() ? INT64_MAX : 0};
    if (request.has_job_id()) {
      KILN_ASSIGN_OR_RETURN(const JobRecord job, FindJob(txn, request.job_id()));
      ForEachTask(txn.store, job, [&](const TaskRecord& task) { choice.keys.insert(task.cache_key()); });
    }
    v1::PurgeCacheResponse response;
    response.set_results(txn.store.CountResults(choice));
    if (!request.dry_run()) txn.store.DeleteResults(choice);
    return response;
  });
}

absl::StatusOr<QueueStats> Queue::Stats() {
  return RunFor<QueueStats>([](QueueTransaction& txn) {
    QueueStats stats{.queued_jobs = txn.store.CountJobs(v1::JOB_STATE_QUEUED),
                     .running_jobs = txn.store.CountJobs(v1::JOB_STATE_RUNNING),
                     .running_tasks = std::ssize(txn.store.ListLeases(""))};
    for (const LaneHead& head : txn.store.ListLanes())
      stats.ready_tasks[NeedsOf(head.lane)] += txn.store.CountReadyTasks(head.id);
    return stats;
  });
}

}  // namespace kiln
