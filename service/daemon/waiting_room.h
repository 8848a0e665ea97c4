#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "service/queue/queue.h"

namespace kiln {

// Holds calls that wait for the queue to change. They share one thread, so that any number of them cannot
// starve the calls that renew leases.
class WaitingRoom {
 public:
  // Tries to answer its call, and returns true once it has. Those that are tried together share a glance.
  using Waiter = std::function<bool(Queue::Glance&)>;

  // After trying the waiters, it rests `rest` times as long as that took, however often things change.
  WaitingRoom(ChangeSignal& changes, int rest);
  // Every waiter must have been answered.
  ~WaitingRoom();

  // The waiter is tried at once, after each change, and a few times a second.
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
