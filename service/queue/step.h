#pragma once

#include <vector>

#include "service/queue/event.h"
#include "service/queue/result_cache.h"
#include "service/queue/roster.h"

namespace kiln {

// What one transaction of the queue works with.
struct Step {
  Transaction& store;
  ResultCache& cache;
  const Crew& crew;
  // That of this program.
  const std::string& build;
  // Whether other jobs and workers share the queue, as they do not in a local run.
  bool is_shared;
  std::vector<Event> events;
  // Whether a task became ready.
  bool has_new_work = false;
};

}  // namespace kiln
