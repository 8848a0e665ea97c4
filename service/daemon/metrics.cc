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

void Observe(Family<prometheus::Histogram>& family, const Event& event) {
  const prometheus::Histogram::BucketBoundaries seconds = {0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600};
  family.Add({{"kind", event.kind}}, seconds).Observe(event.seconds);
}

void AddGauges(const QueueStats& stats, const v1::ListWorkersResponse& workers, Registry& registry) {
  const auto gauge = [&](const char* name, const char* help) -> auto& {
    return BuildGauge().Name(name).Help(help).Register(registry);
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
      BuildCounter().Name("kiln_jobs_total").Help("Jobs that entered each state").Register(registry);
  Family<prometheus::Counter>& attempts = BuildCounter()
                                              .Name("kiln_attempts_total")
                                              .Help("Attempts at tasks, by how they ended")
                                              .Register(registry);
  prometheus::Counter& retries = BuildCounter()
                                     .Name("kiln_retries_total")
                                     .Help("Attempts that faulted, and whose tasks were queued again")
                                     .Register(registry)
                                     .Add({});
  prometheus::Counter& hits = BuildCounter()
                                  .Name("kiln_cache_hits_total")
                                  .Help("Tasks that the cache answered")
                                  .Register(registry)
                                  .Add({});
  Family<prometheus::Histogram>& waits =
      BuildHistogram().Name("kiln_task_wait_seconds").Help("From ready to started").Register(registry);
  Family<prometheus::Histogram>& runs =
      BuildHistogram().Name("kiln_task_run_seconds").Help("From started to ended").Register(registry);
  prometheus::Gauge& held = BuildGauge()
                                .Name("kiln_held_bytes")
                                .Help("The size of jobs' files, at the last collection")
                                .Register(registry)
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
