#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/batch.h"
#include "kiln/internal/batch.pb.h"

namespace kiln {

// Finds the files that two jobs of a batch wrote with different content.
class ClashFinder {
 public:
  explicit ClashFinder(const std::vector<BatchJob>& jobs) : jobs_(jobs) {}

  // Records what a run of `job` delivered, and returns a problem for each earlier run that it clashes with. A
  // clash is only a warning if this job waits for the other, since it may mean to replace those files.
  std::vector<Problem> Add(int job, const std::string& run, const internal::Delivered& delivered);

 private:
  struct Writer {
    int job;
    std::string run;
    std::string sha256;
  };

  bool WaitsFor(int job, int other) const;

  const std::vector<BatchJob>& jobs_;
  // The last run to write each file, keyed by its real path.
  std::map<std::string, Writer> writers_;
};

}  // namespace kiln
