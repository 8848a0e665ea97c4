#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "service/queue/change_signal.h"

namespace kiln {

// Holds calls that wait for something to change. They share one thread, so they cannot starve lease renewals.
// Every call must have been answered before it is destroyed.
template <typename Call>
class LongPollQueue {
 public:
  // Answers those of the calls that it can, and removes them.
  using Round = std::function<void(std::list<Call>&)>;

  // After each round, the thread sleeps `rest` times as long as the round took, however often things change.
  LongPollQueue(ChangeSignal& changes, int rest, Round round)
      : changes_(changes),
        rest_(rest),
        round_(std::move(round)),
        thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

  ~LongPollQueue() {
    thread_.request_stop();
    Wake();
  }

  // Adds a call, which is tried at once, after each change, and a few times a second.
  void Add(Call call) {
    const std::lock_guard lock(mutex_);
    arrivals_.push_back(std::move(call));
    Wake();
  }

  void Wake() { changes_.Notify(); }

 private:
  // Nothing signals a deadline, a caller that has gone or a lost notification, so calls are also polled.
  static constexpr std::chrono::milliseconds kRecheck{200};

  void Serve(const std::stop_token& stop) {
    std::list<Call> calls;
    while (!stop.stop_requested()) {
      const uint64_t seen = changes_.count();
      {
        const std::lock_guard lock(mutex_);
        calls.splice(calls.end(), arrivals_);
      }
      const auto start = std::chrono::steady_clock::now();
      round_(calls);
      std::this_thread::sleep_for(
          std::min<std::chrono::nanoseconds>(rest_ * (std::chrono::steady_clock::now() - start), kRecheck));
      changes_.WaitPast(seen, kRecheck);
    }
  }

  ChangeSignal& changes_;
  const int rest_;
  const Round round_;
  std::mutex mutex_;
  std::list<Call> arrivals_;
  std::jthread thread_;
};

// Tries to answer a call, and returns true once it has.
using Poll = std::function<bool()>;

inline void PollEach(std::list<Poll>& polls) {
  polls.remove_if([](const Poll& poll) { return poll(); });
}

}  // namespace kiln
