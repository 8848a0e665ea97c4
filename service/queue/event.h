#pragma once

#include <string>

namespace kiln {

// Something that a queue has done and committed, for logs and metrics.
struct Event {
  enum Type {
    // `outcome` is its new state, and `seconds` the time since its submission.
    kJobChanged,
    // `seconds` is how long the task was ready.
    kTaskStarted,
    // `outcome` is succeeded, failed, retried or handed_back, and `seconds` how long the attempt ran.
    kTaskEnded,
    kCacheHit,
    kOther,
  };

  Type type = kOther;
  // The line that the job's log got.
  std::string text;
  std::string outcome;
  double seconds = 0;
  std::string worker;
  std::string job_id;
  std::string kind;
  std::string task;
};

}  // namespace kiln
