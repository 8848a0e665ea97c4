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

// Keeps trying what a daemon depends on, so that a probe gets its answer at once, and causes no work. Each
// part has a thread of its own, since one may hang. Safe to call from any thread.
class Health : NonCopyable {
 public:
  // Tries the part now, and then every `period`. `name` is such as "the database".
  void Watch(std::string name, std::chrono::milliseconds period, std::function<absl::Status()> check);

  // Anyone may ask, so this names only the part. The log has the reason.
  absl::Status status() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Part {
    std::string name;
    std::function<absl::Status()> check;
    bool is_well = true;
    // When its current check counts as hung.
    Time deadline = Time::max();
    std::jthread thread;
  };

  // Returns whether it is well.
  bool Try(Part& part);

  mutable std::mutex mutex_;
  std::list<Part> parts_;
};

}  // namespace kiln
