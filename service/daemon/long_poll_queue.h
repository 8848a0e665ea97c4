#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "service/queue/queue.h"

namespace kiln {

// Holds calls that wait for the queue to change. They share one thread, so they cannot starve lease renewals.
class LongPollQueue {
 public:
  // Tries to answer its call, and returns true once it has. Each round's waiters share a lane snapshot.
  using Waiter = std::function<bool(Queue::LaneSnapshot&)>;

  // After each round, the thread sleeps `rest` times as long as the round took, however often things change.
  LongPollQueue(ChangeSignal& changes, int rest);
  // Every waiter must have been answered.
  ~LongPollQueue();

  // Adds a waiter, which is tried at once, after each change, and a few times a second.
  void Add(Waiter waiter);
  void Wake() { changes_.Notify(); }

 private:
  void Serve(const std::stop_token& stop);

  ChangeSignal& changes_;
  const int rest_;
  std::mutex mutex_;
  std::list<Waiter> arrivals_;
  std::jthread thread_;
};

}  // namespace kiln
