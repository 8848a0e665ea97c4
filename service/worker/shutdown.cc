#include "service/worker/shutdown.h"

#include "service/process/log.h"

namespace kiln {

void Shutdown::Drain(const std::string& reason) {
  if (draining_.request_stop()) Log(LogLevel::kInfo, "taking no more tasks, as " + reason);
}

void Shutdown::Stop(const std::string& reason) {
  draining_.request_stop();
  if (stopping_.request_stop()) Log(LogLevel::kInfo, "stopping, as " + reason);
}

void Shutdown::Fail(const absl::Status& failure) {
  Stop("a daemon has turned it away");
  const std::lock_guard lock(mutex_);
  failure_.Update(failure);
}

absl::Status Shutdown::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

}  // namespace kiln
