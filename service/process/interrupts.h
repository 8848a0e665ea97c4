#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <thread>

#include "base/non_copyable.h"

namespace kiln {

// While it lives, the first SIGINT, SIGTERM or SIGHUP calls `on_interrupt` on a thread of its own. A further
// SIGINT or SIGTERM ends the process as usual. Keep one at a time.
class InterruptWatcher : NonCopyable {
 public:
  explicit InterruptWatcher(std::function<void()> on_interrupt);
  ~InterruptWatcher();

 private:
  std::jthread thread_;
};

// Sleeps, unless told to stop. False if it was.
bool SleepUnlessStopped(const std::stop_token& stop, std::chrono::milliseconds time);

}  // namespace kiln
