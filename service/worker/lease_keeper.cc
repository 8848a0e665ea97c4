#include "service/worker/lease_keeper.h"

#include <fmt/core.h>

#include "base/text.h"
#include "service/process/interrupts.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kRenewEvery{500};

}  // namespace

LeaseKeeper::LeaseKeeper(TaskSource& source, v1::Lease lease)
    : source_(source), lease_(std::move(lease)), thread_([this](const std::stop_token& stop) {
        while (held_ && SleepUnlessStopped(stop, kRenewEvery)) Renew();
      }) {}

void LeaseKeeper::SetWaiting(const std::string& reason, bool disk_full) {
  const std::lock_guard lock(mutex_);
  waiting_for_ = Printable(reason);
  disk_full_ = disk_full;
}

void LeaseKeeper::SetPreview(const std::string& jpeg) {
  const std::lock_guard lock(mutex_);
  unsent_preview_ = jpeg;
}

void LeaseKeeper::Log(std::string_view line) {
  const std::lock_guard lock(mutex_);
  if (lines_ < kMaxLines) unsent_.push_back(Printable(line));
  if (lines_ == kMaxLines) unsent_.push_back(fmt::format("the log stops here, after {} lines", kMaxLines));
  ++lines_;
}

std::vector<std::string> LeaseKeeper::TakeLog() {
  const std::lock_guard lock(mutex_);
  return std::exchange(unsent_, {});
}

void LeaseKeeper::Renew() {
  const std::vector<std::string> log = TakeLog();
  v1::RenewLeaseRequest request;
  *request.mutable_lease() = lease_;
  request.set_progress(progress_);
  request.mutable_log()->Assign(log.begin(), log.end());
  {
    const std::lock_guard lock(mutex_);
    request.set_preview(std::exchange(unsent_preview_, ""));
    request.set_waiting_for(waiting_for_);
    request.set_disk_full(disk_full_);
  }
  const absl::StatusOr<v1::RenewLeaseResponse> renewed = source_.Renew(std::move(request));
  if (absl::IsAborted(renewed.status())) held_ = false;
  connected_ = renewed.ok();
  hand_back_ = renewed.ok() && renewed->hand_back();
  if (renewed.ok()) return;
  // An unreachable daemon has not taken the task away, so work goes on and the lines wait.
  const std::lock_guard lock(mutex_);
  unsent_.insert(unsent_.begin(), log.begin(), log.end());
}

}  // namespace kiln
