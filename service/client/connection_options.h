#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

struct ConnectionOptions {
  // Daemons of one farm, each as HOST:PORT, in the order in which to try them.
  std::vector<std::string> addresses;
  bool uses_tls = false;
  // The certificates to trust. If empty, the system's authorities are trusted.
  std::string trusted_pem;
  std::string token;
  // If set, even the first call waits out a daemon's limit. Otherwise calls do so only after one succeeds.
  bool is_patient = false;
  // If set, calls are retried through any outage until this time, and then end with DeadlineExceeded.
  std::optional<std::chrono::system_clock::time_point> give_up_at;
};

}  // namespace kiln
