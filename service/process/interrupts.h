#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <thread>

#include "base/non_copyable.h"

namespace kiln {

// While this lives, the first SIGINT, SIGTERM or SIGHUP calls `on_interrupt` on a thread of its own. A
// further SIGINT or SIGTERM ends the process as usual. Only one may exist at a time.
class InterruptWatcher : NonCopyable {
 public:
  explicit InterruptWatcher(std::function<void()> on_interrupt);
  ~InterruptWatcher();

 private:
  std::jthread thread_;
};

// Sleeps for `time` and returns true, or returns false as soon as `stop` is requested.
bool SleepUnlessStopped(const std::stop_token& stop, std::chrono::milliseconds time);

}  // namespace kiln
