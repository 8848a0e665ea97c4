#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "service/process/child.h"

namespace kiln {

// The workers that a daemon runs beside itself. They are ordinary workers, and end when the daemon does.
// Use it from the main thread only: a child's parent is the thread that started it.
class LocalWorkers : NonCopyable {
 public:
  explicit LocalWorkers(const std::vector<Child::Options>& options) {
    for (const Child::Options& each : options) workers_.push_back({each});
  }
  // Stops the workers and lets them hand back their tasks, so the daemon must still be serving.
  ~LocalWorkers();

  // Starts any worker that is not running. Call it often.
  void Maintain();

 private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    Child::Options options;
    std::unique_ptr<Child> process;
    Clock::time_point next_start;
    std::chrono::seconds pause{1};
  };

  static void Start(Worker& worker);

  std::vector<Worker> workers_;
};

}  // namespace kiln
