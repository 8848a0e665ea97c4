#include "service/daemon/waiting_room.h"

namespace kiln {
namespace {

// For deadlines, callers that have gone and news from other daemons that was lost, none of which signals.
constexpr std::chrono::milliseconds kRecheck{200};

}  // namespace

WaitingRoom::WaitingRoom(ChangeSignal& changes, int rest)
    : changes_(changes), rest_(rest), thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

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
    const auto start = std::chrono::steady_clock::now();
    Queue::Glance glance;
    waiters.remove_if([&](const Waiter& waiter) { return waiter(glance); });
    std::this_thread::sleep_for(
        std::min<std::chrono::nanoseconds>(rest_ * (std::chrono::steady_clock::now() - start), kRecheck));
    changes_.WaitPast(seen, kRecheck);
  }
}

}  // namespace kiln
