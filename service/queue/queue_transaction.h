#pragma once

#include <vector>

#include "service/queue/event.h"
#include "service/queue/result_cache.h"
#include "service/queue/worker_registry.h"

namespace kiln {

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
