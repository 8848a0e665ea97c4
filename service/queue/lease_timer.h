#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "service/store/store.h"

namespace kiln {

// Times leases on this machine's steady clock. Their expiry is in the store's time, so once that has been set
// back, a dead worker's lease would last for as much longer.
class LeaseTimer {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Takes all of the leases as they now stand.
  void Observe(const std::vector<LeaseRecord>& leases, Time now) {
    std::map<LeaseId, Sighting> sightings;
    for (const LeaseRecord& lease : leases)
      sightings[lease.id()] = {lease.expires_ms, now - Unrenewed(lease, now)};
    sightings_ = std::move(sightings);
  }

  // How long the lease has been seen to go without a renewal.
  Time::duration Unrenewed(const LeaseRecord& lease, Time now) const {
    const auto found = sightings_.find(lease.id());
    const bool is_same = found != sightings_.end() && found->second.expires_ms == lease.expires_ms;
    return is_same ? now - found->second.since : Time::duration();
  }

 private:
  struct Sighting {
    int64_t expires_ms;
    Time since;
  };

  std::map<LeaseId, Sighting> sightings_;
};

}  // namespace kiln
