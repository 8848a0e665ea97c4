#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"

namespace kiln {

// The most claims or reports that share a transaction.
inline constexpr size_t kMostInGroup = 32;

// Requests that would wait for one lock share a transaction instead: those that arrive while one commits go
// together in the next. A request that is alone waits for nothing. Safe to call from any thread.
template <typename Request>
class GroupCommit {
 public:
  // Carries out all of the requests, or none.
  using Commit = std::function<absl::Status(std::span<const Request* const>)>;

  absl::Status Run(const std::string& key, const Request& request, const Commit& commit) {
    Waiter own{&request};
    std::unique_lock lock(mutex_);
    std::deque<Waiter*>& line = lines_[key];
    line.push_back(&own);
    own.turn.wait(lock, [&] { return own.is_done || line.front() == &own; });
    if (own.is_done) return own.status;

    const std::vector group(line.begin(), line.begin() + std::min(line.size(), kMostInGroup));
    lock.unlock();
    CommitGroup(group, commit);
    lock.lock();
    for (Waiter* waiter : group) {
      line.pop_front();
      waiter->is_done = true;
      waiter->turn.notify_one();
    }
    if (line.empty()) {
      lines_.erase(key);
    } else {
      line.front()->turn.notify_one();
    }
    return own.status;
  }

 private:
  struct Waiter {
    const Request* request;
    absl::Status status;
    bool is_done = false;
    std::condition_variable turn;
  };

  static void CommitGroup(const std::vector<Waiter*>& group, const Commit& commit) {
    std::vector<const Request*> requests(group.size());
    std::ranges::transform(group, requests.begin(), &Waiter::request);
    const absl::Status status = commit(requests);
    // An outage is everyone's. Any other failure may be one request's alone.
    const bool is_shared = status.ok() || absl::IsUnavailable(status) || group.size() == 1;
    for (Waiter* waiter : group) waiter->status = is_shared ? status : commit({&waiter->request, 1});
  }

  std::mutex mutex_;
  std::map<std::string, std::deque<Waiter*>> lines_;
};

}  // namespace kiln
