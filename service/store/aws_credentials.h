#pragma once

#include <mutex>

#include "service/store/aws_sources.h"

namespace kiln {

// Keeps AWS credentials fresh. Safe to call from any thread.
class AwsCredentials {
 public:
  explicit AwsCredentials(std::stop_token stop) : stop_(std::move(stop)) {}

  // Returns the keys to sign with. While the old ones hold, a renewal that is slow or fails keeps nobody else
  // waiting.
  absl::StatusOr<AwsKeys> Get();
  // Has the keys looked for again, since the server has refused these.
  void Distrust(const AwsKeys& keys);

 private:
  struct Held {
    absl::StatusOr<AwsGrant> grant;
    WallTime fetched;
    WallTime renewal;
  };

  Held held();

  const std::stop_token stop_;
  // The first is held throughout a renewal, and the second only while `held_` is copied.
  std::mutex renewing_;
  std::mutex mutex_;
  Held held_;
  bool has_settings_ = false;
};

}  // namespace kiln
