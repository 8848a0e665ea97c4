#pragma once

#include <map>

#include "service/cli/command_line.h"
#include "service/client/connection_options.h"

namespace kiln {

// How every command is told of its daemons. A token is never a flag's value, as any user can read those.
class DaemonFlags {
 public:
  DaemonFlags();

  void AddTo(std::vector<Flag>& flags,
             const std::string& server_help = "The daemon (default: $KILN_SERVER, or 127.0.0.1:7480)");
  // Reads the files that they name. An error is wrong usage.
  absl::Status Check();

  // These hold after Check.
  bool is_named() const { return !list_.empty(); }
  const ConnectionOptions& options() const { return options_; }
  // What would tell another of Kiln's commands the same.
  std::map<std::string, std::string> Environment() const;

 private:
  absl::Status ReadAddresses();

  std::vector<std::string> servers_;
  std::string list_;
  std::string ca_file_;
  std::string token_file_;
  ConnectionOptions options_;
};

}  // namespace kiln
