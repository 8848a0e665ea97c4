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
  // Empty for the system's authorities.
  std::string trusted_pem;
  std::string token;
  // Whether to wait out a limit from the first call, and not only once a daemon has answered one.
  bool is_patient = false;
  // If set, calls ride out any outage until then, and end with DeadlineExceeded.
  std::optional<std::chrono::system_clock::time_point> give_up_at;
};

}  // namespace kiln
