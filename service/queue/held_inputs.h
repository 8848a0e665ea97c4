#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "service/store/store.h"

namespace kiln {

// Remembers which blobs each running task reads, as it may fetch them in many calls. It is thread-safe.
class HeldInputs {
 public:
  // Erases from `digests` the inputs of the tasks that `holder` has on lease.
  void Subtract(Transaction& store, const std::string& holder, Digests& digests);

 private:
  std::shared_ptr<const Digests> InputsOf(Transaction& store, const LeaseRecord& lease);

  std::mutex mutex_;
  std::map<LeaseId, std::shared_ptr<const Digests>> known_;
};

}  // namespace kiln
