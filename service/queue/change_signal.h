#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace kiln {

// Wakes threads when something may have changed. Read count() before looking, and wait on that count after,
// so that a change in between is not missed.
class ChangeSignal {
 public:
  uint64_t count() const {
    const std::lock_guard lock(mutex_);
    return count_;
  }

  void Notify() {
    const std::lock_guard lock(mutex_);
    ++count_;
    changed_.notify_all();
  }

  void WaitPast(uint64_t count, std::chrono::milliseconds timeout) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, timeout, [&] { return count_ != count; });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  uint64_t count_ = 0;
};

}  // namespace kiln
