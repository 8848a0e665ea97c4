#pragma once

#include <memory>
#include <string>

#include "service/queue/queue.h"

namespace kiln {

// Thread-safe Prometheus metrics. Counters and histograms cover this daemon, and gauges the whole farm.
class Metrics : NonCopyable {
 public:
  Metrics();
  ~Metrics();

  void Count(const Event& event);
  void SetHeldBytes(int64_t bytes);
  // Returns all metrics in Prometheus's text format.
  absl::StatusOr<std::string> Scrape(Queue& queue);

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace kiln
