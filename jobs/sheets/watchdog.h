#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/non_copyable.h"

namespace kiln::sheets {

// Holds the thread that makes it to a script's limits. It counts processor time, so that a busy machine
// fails no script, and the growth of the whole process, since SpiderMonkey's own cap misses most of that.
class Watchdog : NonCopyable {
 public:
  // `stop` is called from another thread, over and over, once a limit has been passed.
  explicit Watchdog(std::function<void()> stop);
  ~Watchdog();

  // Only what happens within steps counts.
  void BeginStep();
  void EndStep();
  // For an allocation that failed.
  void NoteNoMemory();

  // The limit that was passed, in words, or "".
  std::string verdict() const;

 private:
  void Watch();
  void Judge();

  std::function<void()> stop_;
  pid_t watched_;
  mutable std::mutex mutex_;
  std::condition_variable closed_;
  bool is_closed_ = false;
  bool is_in_step_ = false;
  double step_start_ = 0;
  double spent_ = 0;
  uint64_t bytes_before_;
  std::string verdict_;
  std::thread thread_;
};

}  // namespace kiln::sheets
