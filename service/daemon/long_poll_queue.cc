#include "service/daemon/long_poll_queue.h"

namespace kiln {
namespace {

// Nothing signals a deadline, a caller that has gone or a lost notification, so waiters are also polled.
constexpr std::chrono::milliseconds kRecheck{200};

}  // namespace

LongPollQueue::LongPollQueue(ChangeSignal& changes, int rest)
    : changes_(changes), rest_(rest), thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

LongPollQueue::~LongPollQueue() {
  thread_.request_stop();
  Wake();
}

void LongPollQueue::Add(Waiter waiter) {
  const std::lock_guard lock(mutex_);
  arrivals_.push_back(std::move(waiter));
  Wake();
}

void LongPollQueue::Serve(const std::stop_token& stop) {
  std::list<Waiter> waiters;
  while (!stop.stop_requested()) {
    const uint64_t seen = changes_.count();
    {
      const std::lock_guard lock(mutex_);
      waiters.splice(waiters.end(), arrivals_);
    }
    const auto start = std::chrono::steady_clock::now();
    Queue::LaneSnapshot snapshot;
    waiters.remove_if([&](const Waiter& waiter) { return waiter(snapshot); });
    std::this_thread::sleep_for(
        std::min<std::chrono::nanoseconds>(rest_ * (std::chrono::steady_clock::now() - start), kRecheck));
    changes_.WaitPast(seen, kRecheck);
  }
}

}  // namespace kiln
