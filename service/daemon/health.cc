#include "service/daemon/health.h"

#include <algorithm>

#include "service/process/interrupts.h"
#include "service/process/log.h"

namespace kiln {
namespace {

constexpr std::chrono::seconds kHungAfter{15};
constexpr std::chrono::milliseconds kUnwellPeriod{2000};

}  // namespace

void Health::Watch(std::string name, std::chrono::milliseconds period, std::function<absl::Status()> check) {
  std::unique_lock lock(mutex_);
  Part& part = parts_.emplace_back(Part{std::move(name), std::move(check)});
  lock.unlock();
  part.thread = std::jthread([this, &part, period, is_well = Try(part)](const std::stop_token& stop) mutable {
    while (SleepUnlessStopped(stop, is_well ? period : std::min(period, kUnwellPeriod))) is_well = Try(part);
  });
}

bool Health::Try(Part& part) {
  std::unique_lock lock(mutex_);
  part.deadline = std::chrono::steady_clock::now() + kHungAfter;
  lock.unlock();
  const absl::Status status = part.check();
  lock.lock();
  part.deadline = Time::max();
  const bool has_changed = std::exchange(part.is_well, status.ok()) != status.ok();
  lock.unlock();
  if (has_changed && status.ok()) Log(LogLevel::kInfo, part.name + " is well again");
  if (has_changed && !status.ok()) Log(LogLevel::kError, part.name + " is failing: " + MessageOf(status));
  return status.ok();
}

absl::Status Health::status() const {
  const std::lock_guard lock(mutex_);
  for (const Part& part : parts_) {
    if (!part.is_well || std::chrono::steady_clock::now() > part.deadline)
      return absl::UnavailableError(part.name + " is failing");
  }
  return absl::OkStatus();
}

}  // namespace kiln
