#pragma once

#include <mutex>
#include <stop_token>

#include "base/status.h"

namespace kiln {

// Tells a worker's slots when and how to shut down. Safe to call from any thread.
class Shutdown {
 public:
  // Makes the slots claim no more tasks, and end once their current ones have.
  void Drain(const std::string& reason);
  // Makes the slots hand back their tasks, and end.
  void Stop(const std::string& reason);
  // Like Stop, but the worker then exits with that error.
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
