#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "service/store/store.h"

namespace kiln {

// Times leases on this machine's steady clock. A lease expires by the store's clock, so if that were set
// back, a dead worker would otherwise keep its lease for that much longer.
class LeaseTimer {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Notes when each lease was renewed. `leases` must be all that now exist.
  void Observe(const std::vector<LeaseRecord>& leases, Time now) {
    std::map<LeaseId, Sighting> sightings;
    for (const LeaseRecord& lease : leases)
      sightings[lease.id()] = {lease.expires_ms, now - Unrenewed(lease, now)};
    sightings_ = std::move(sightings);
  }

  // Returns how long the lease has been seen to go without a renewal.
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
