#pragma once

#include <condition_variable>
#include <fstream>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/non_copyable.h"

namespace kiln::sheets {

// Enforces a script's limits on the constructing thread. It counts processor time, so that a busy machine
// fails no script, and the growth of the whole process, since SpiderMonkey's own cap misses most of that.
class Watchdog : NonCopyable {
 public:
  // `stop` is called from another thread, over and over, once a limit has been passed.
  explicit Watchdog(std::function<void()> stop);

  // Only what happens within steps counts.
  void BeginStep();
  void EndStep();
  // Records that an allocation failed.
  void NoteNoMemory();

  // Returns the limit that was passed, in words, or "".
  std::string verdict() const;

 private:
  void Watch(const std::stop_token& closing);
  double StepSeconds();
  void Judge(double step);

  std::function<void()> stop_;
  // This is opened by the watched thread, whose own id is not its name in /proc within some PID namespaces.
  std::ifstream stat_{"/proc/thread-self/stat"};
  mutable std::mutex mutex_;
  std::condition_variable_any closed_;
  bool is_in_step_ = false;
  double step_start_ = 0;
  double spent_ = 0;
  uint64_t bytes_before_;
  std::string verdict_;
  // The thread is the last member, so that it ends before the others are destroyed.
  std::jthread thread_{[this](const std::stop_token& closing) { Watch(closing); }};
};

}  // namespace kiln::sheets
