#include "service/daemon/waiting_room.h"

namespace kiln {
namespace {

// For deadlines and callers that have gone, which signal nothing.
constexpr std::chrono::milliseconds kRecheck{200};

}  // namespace

WaitingRoom::WaitingRoom(ChangeSignal& changes)
    : changes_(changes), thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

WaitingRoom::~WaitingRoom() {
  thread_.request_stop();
  Wake();
}

void WaitingRoom::Add(Waiter waiter) {
  const std::lock_guard lock(mutex_);
  arrivals_.push_back(std::move(waiter));
  Wake();
}

void WaitingRoom::Serve(const std::stop_token& stop) {
  std::list<Waiter> waiters;
  while (!stop.stop_requested()) {
    const uint64_t seen = changes_.count();
    {
      const std::lock_guard lock(mutex_);
      waiters.splice(waiters.end(), arrivals_);
    }
    waiters.remove_if([](const Waiter& waiter) { return waiter(); });
    changes_.WaitPast(seen, kRecheck);
  }
}

}  // namespace kiln
