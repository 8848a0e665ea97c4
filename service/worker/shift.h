#pragma once

#include <mutex>
#include <stop_token>

#include "base/status.h"

namespace kiln {

// How a worker's time at work comes to an end. Its slots share one. Safe to call from any thread.
class Shift {
 public:
  // Slots claim no more, and end once their tasks have.
  void Drain(const std::string& reason);
  // Slots hand back their tasks, and end.
  void Stop(const std::string& reason);
  // The same, and the worker fails.
  void Fail(const absl::Status& failure);

  std::stop_token draining() const { return draining_.get_token(); }
  std::stop_token stopping() const { return stopping_.get_token(); }
  absl::Status failure() const;

 private:
  std::stop_source draining_;
  std::stop_source stopping_;
  mutable std::mutex mutex_;
  absl::Status failure_;
};

}  // namespace kiln
