#pragma once

#include <map>

#include "service/cli/command_line.h"
#include "service/client/connection_options.h"
#include "service/process/machine.h"

namespace kiln {

// The flags that say which daemons to call. A token is never a flag's value, as any user can read those.
class DaemonFlags {
 public:
  void AddTo(std::vector<Flag>& flags,
             const std::string& server_help = "The daemon (default: $KILN_SERVER, or 127.0.0.1:7480)");
  // Checks the flags, and reads the files that they name. An error means wrong usage.
  absl::Status Check();

  // Call these only after Check.
  bool is_named() const { return !list_.empty(); }
  const ConnectionOptions& options() const { return options_; }
  // Returns the environment variables that give another of Kiln's commands the same settings.
  std::map<std::string, std::string> Environment() const;

 private:
  absl::Status ReadAddresses();

  std::vector<std::string> servers_;
  std::string list_;
  std::string ca_file_ = EnvironmentValue("KILN_TLS_CA");
  std::string token_file_ = EnvironmentValue("KILN_TOKEN_FILE");
  ConnectionOptions options_;
};

}  // namespace kiln
