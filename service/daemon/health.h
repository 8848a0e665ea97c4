#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "base/non_copyable.h"
#include "base/status.h"

namespace kiln {

// Checks what a daemon depends on in the background, so that a probe gets its answer at once and causes no
// work. Each part has a thread of its own, since a check may hang. Safe to call from any thread.
class Health : NonCopyable {
 public:
  // Runs `check` now, and then every `period`. `name` is for messages, such as "the database".
  void Watch(std::string name, std::chrono::milliseconds period, std::function<absl::Status()> check);

  // Fails if any part is failing. Anyone may ask, so the error names only the part; the log has the reason.
  absl::Status status() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Part {
    std::string name;
    std::function<absl::Status()> check;
    bool is_well = true;
    // The time at which the running check counts as hung.
    Time deadline = Time::max();
    std::jthread thread;
  };

  // Runs the part's check, and returns whether it passed.
  bool Try(Part& part);

  mutable std::mutex mutex_;
  std::list<Part> parts_;
};

}  // namespace kiln
