#pragma once

#include <algorithm>
#include <chrono>
#include <random>

namespace kiln {

// Gives the pauses between retries. They double up to a limit, and each is shortened at random by up to half,
// so that callers that failed together do not retry together.
class Backoff {
 public:
  Backoff(std::chrono::milliseconds first, std::chrono::milliseconds longest)
      : next_(first), longest_(longest) {}

  std::chrono::milliseconds Next() {
    thread_local std::minstd_rand random{std::random_device()()};
    const int64_t most = next_.count();
    next_ = std::min(2 * next_, longest_);
    return std::chrono::milliseconds(std::uniform_int_distribution(most / 2, most)(random));
  }

 private:
  std::chrono::milliseconds next_;
  std::chrono::milliseconds longest_;
};

}  // namespace kiln
