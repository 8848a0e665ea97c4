#pragma once

#include <memory>
#include <string>

#include "service/queue/queue.h"

namespace kiln {

// For Prometheus. Counters and histograms are of what this daemon did, and gauges are of the whole farm. Safe
// to call from any thread.
class Metrics : NonCopyable {
 public:
  Metrics();
  ~Metrics();

  void Count(const Event& event);
  void SetHeldBytes(int64_t bytes);
  // In the text format.
  absl::StatusOr<std::string> Scrape(Queue& queue);

 private:
  struct Families;

  std::unique_ptr<Families> families_;
};

}  // namespace kiln
