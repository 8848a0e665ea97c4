#pragma once

#include <mutex>
#include <stop_token>

#include "base/status.h"
#include "service/process/log.h"

namespace kiln {

// Tells a worker's slots when and how to shut down. Safe to call from any thread.
class Shutdown {
 public:
  // Makes the slots claim no more tasks, and end once their current ones have.
  void Drain(const std::string& reason) {
    if (draining_.request_stop()) Log(LogLevel::kInfo, "taking no more tasks, as " + reason);
  }

  // Makes the slots hand back their tasks, and end.
  void Stop(const std::string& reason) {
    draining_.request_stop();
    if (stopping_.request_stop()) Log(LogLevel::kInfo, "stopping, as " + reason);
  }

  // Like Stop, but the worker then exits with that error.
  void Fail(const absl::Status& failure) {
    Stop("a daemon has turned it away");
    const std::lock_guard lock(mutex_);
    failure_.Update(failure);
  }

  bool is_draining() const { return draining_.stop_requested(); }
  std::stop_token stopping() const { return stopping_.get_token(); }
  absl::Status failure() const {
    const std::lock_guard lock(mutex_);
    return failure_;
  }

 private:
  std::stop_source draining_;
  std::stop_source stopping_;
  mutable std::mutex mutex_;
  absl::Status failure_;
};

}  // namespace kiln
