#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

#include "base/progress.h"

namespace kiln::terrain {

// Divides a job's progress among its stages, and keeps its figures, such as each stage's seconds.
class Stages {
 public:
  explicit Stages(ProgressCallback on_progress) : on_progress_(std::move(on_progress)) {}

  // Runs `work`, which either takes nothing, or takes a callback for its own progress and returns a status.
  // Afterwards the job's progress is `until`. The time taken is added to the figure "<name>_seconds".
  template <typename Work>
  absl::Status Run(const std::string& name, double until, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    // A stage that runs again, at a finer scale, must not set the progress back.
    until = std::max(until, done_);
    const ProgressCallback on_progress = [&](double done) {
      return on_progress_(done_ + (until - done_) * done);
    };
    if constexpr (std::is_invocable_v<Work>) {
      work();
    } else {
      KILN_RETURN_IF_ERROR(work(on_progress));
    }
    Count(name + "_seconds", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return on_progress_(done_ = until);
  }

  void Count(const std::string& name, double amount) { figures_[name] += amount; }
  const std::map<std::string, double>& figures() const { return figures_; }

 private:
  ProgressCallback on_progress_;
  double done_ = 0;
  std::map<std::string, double> figures_;
};

}  // namespace kiln::terrain
