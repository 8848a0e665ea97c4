#pragma once

#include <string>
#include <vector>

#include "service/queue/result_cache.h"
#include "service/queue/worker_registry.h"

namespace kiln {

// Something that a queue has done and committed, for logs and metrics.
struct Event {
  enum Type {
    // `outcome` is its new state, and `seconds` the time since its submission.
    kJobChanged,
    // `seconds` is how long the task was ready.
    kTaskStarted,
    // `outcome` is succeeded, failed, retried or handed_back, and `seconds` how long the attempt ran.
    kTaskEnded,
    kCacheHit,
    kOther,
  };

  Type type = kOther;
  // The line that the job's log got.
  std::string text;
  std::string outcome;
  double seconds = 0;
  std::string worker;
  std::string job_id;
  std::string kind;
  std::string task;
};

// A transaction of the store, with all else that a change of the queue reads and produces.
struct QueueTransaction {
  Transaction& store;
  ResultCache& cache;
  const WorkerPool& pool;
  // This program's build id.
  const std::string& build;
  // Whether other jobs and workers share the queue. In a local run they do not.
  bool is_shared;
  std::vector<Event> events;
  // Whether a task became ready.
  bool has_new_work = false;
};

}  // namespace kiln
