// Finds credentials where AWS's own tools do, and in their order. docs/s3.md lists the places.
#pragma once

#include <chrono>

#include "service/store/aws_http.h"

namespace kiln {

using WallTime = std::chrono::system_clock::time_point;

struct AwsGrant {
  AwsKeys keys;
  // It is not set for keys that do not say.
  std::optional<WallTime> expiry;
};

// Reads the variables and files afresh. A source that is set up but fails is an error, and no later one is
// tried, since its keys might be someone else's. No message holds a secret. `has_settings` notes that a
// variable or a profile named the source, after which the machine's own role never takes its place.
absl::StatusOr<AwsGrant> FindAwsCredentials(const std::stop_token& stop, bool& has_settings);

// Parses a time such as "2027-01-31T12:00:00Z".
std::optional<WallTime> ParseAwsTime(const std::string& text);

}  // namespace kiln
