#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "base/numbers.h"

namespace kiln {

void WithThreads(int threads, const std::function<void()>& work) {
  const int count = std::max(threads, 1);
  // Without this, oneTBB starts no more threads than there are cores.
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(work);
}

void ParallelFor(int count, const std::function<void(int)>& body) { tbb::parallel_for(0, count, body); }

void ParallelRuns(int count, int length, const std::function<void(int begin, int end)>& body) {
  ParallelFor(CeilDivide(count, length),
              [&](int run) { body(run * length, std::min(count, (run + 1) * length)); });
}

}  // namespace kiln
