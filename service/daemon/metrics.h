#pragma once

#include <memory>
#include <string>

#include "service/queue/queue.h"

namespace kiln {

// Keeps the Prometheus metrics. Counters and histograms cover what this daemon did, and gauges cover the
// whole farm. Safe to call from any thread.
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
