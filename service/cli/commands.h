#pragma once

#include <chrono>
#include <vector>

#include "service/cli/command_line.h"

namespace kiln {

// How long a client waits for a daemon that went away mid-command.
inline constexpr std::chrono::seconds kRestartPatience{60};

// One for each job kind.
std::vector<Command> JobCommands();
Command BatchCommand();
Command InitCommand();
// Those that inspect and steer a daemon.
std::vector<Command> ManageCommands();
Command DoctorCommand();
Command CompletionCommand();

}  // namespace kiln
