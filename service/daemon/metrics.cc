#include "service/daemon/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace kiln {
namespace {

using prometheus::BuildCounter;
using prometheus::BuildGauge;
using prometheus::BuildHistogram;
using prometheus::Family;
using prometheus::Registry;

template <typename Builder>
auto& Define(Builder builder, const char* name, const char* help, Registry& registry) {
  return builder.Name(name).Help(help).Register(registry);
}

void Observe(Family<prometheus::Histogram>& family, const Event& event) {
  const prometheus::Histogram::BucketBoundaries seconds = {0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600};
  family.Add({{"kind", event.kind}}, seconds).Observe(event.seconds);
}

void AddGauges(const QueueStats& stats, const v1::ListWorkersResponse& workers, Registry& registry) {
  const auto gauge = [&](const char* name, const char* help) -> auto& {
    return Define(BuildGauge(), name, help, registry);
  };
  auto& jobs = gauge("kiln_jobs", "Unfinished jobs");
  jobs.Add({{"state", "queued"}}).Set(static_cast<double>(stats.queued_jobs));
  jobs.Add({{"state", "running"}}).Set(static_cast<double>(stats.running_jobs));
  auto& depth = gauge("kiln_queue_depth",
                      "Tasks that are ready and have no worker, by the device and tags that they need");
  depth.Add({{"needs", "any"}});
  for (const auto& [needs, count] : stats.ready_tasks)
    depth.Add({{"needs", needs.empty() ? "any" : needs}}).Increment(static_cast<double>(count));
  gauge("kiln_running_tasks", "Tasks that a worker holds")
      .Add({})
      .Set(static_cast<double>(stats.running_tasks));
  auto& by_state = gauge("kiln_workers", "Connected workers");
  for (const char* state : {"idle", "busy", "draining", "set_aside"}) by_state.Add({{"state", state}});
  prometheus::Gauge& slots = gauge("kiln_slots", "The slots of the workers that take tasks").Add({});
  for (const v1::WorkerStatus& worker : workers.workers()) {
    const char* state = worker.draining()        ? "draining"
                        : worker.set_aside()     ? "set_aside"
                        : worker.tasks().empty() ? "idle"
                                                 : "busy";
    by_state.Add({{"state", state}}).Increment();
    if (!worker.draining() && !worker.set_aside()) slots.Increment(worker.worker().slots());
  }
}

}  // namespace

struct Metrics::Families {
  Registry registry;
  Family<prometheus::Counter>& jobs =
      Define(BuildCounter(), "kiln_jobs_total", "Jobs that entered each state", registry);
  Family<prometheus::Counter>& attempts =
      Define(BuildCounter(), "kiln_attempts_total", "Attempts at tasks, by how they ended", registry);
  prometheus::Counter& retries = Define(BuildCounter(), "kiln_retries_total",
                                        "Attempts that faulted, and whose tasks were queued again", registry)
                                     .Add({});
  prometheus::Counter& hits =
      Define(BuildCounter(), "kiln_cache_hits_total", "Tasks that the cache answered", registry).Add({});
  Family<prometheus::Histogram>& waits =
      Define(BuildHistogram(), "kiln_task_wait_seconds", "From ready to started", registry);
  Family<prometheus::Histogram>& runs =
      Define(BuildHistogram(), "kiln_task_run_seconds", "From started to ended", registry);
  prometheus::Gauge& held =
      Define(BuildGauge(), "kiln_held_bytes", "The size of jobs' files, at the last collection", registry)
          .Add({});
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

void Metrics::Count(const Event& event) {
  if (event.type == Event::kJobChanged)
    families_->jobs.Add({{"kind", event.kind}, {"state", event.outcome}}).Increment();
  if (event.type == Event::kCacheHit) families_->hits.Increment();
  if (event.type == Event::kTaskStarted) Observe(families_->waits, event);
  if (event.type != Event::kTaskEnded) return;
  Observe(families_->runs, event);
  families_->attempts.Add({{"kind", event.kind}, {"outcome", event.outcome}}).Increment();
  if (event.outcome == "retried") families_->retries.Increment();
}

void Metrics::SetHeldBytes(int64_t bytes) { families_->held.Set(static_cast<double>(bytes)); }

absl::StatusOr<std::string> Metrics::Scrape(Queue& queue) {
  KILN_ASSIGN_OR_RETURN(const QueueStats stats, queue.Stats());
  KILN_ASSIGN_OR_RETURN(const v1::ListWorkersResponse workers, queue.ListWorkers());
  Registry present;
  AddGauges(stats, workers, present);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(present.Collect()) + serializer.Serialize(families_->registry.Collect());
}

}  // namespace kiln
