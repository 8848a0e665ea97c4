#pragma once

#include <chrono>
#include <vector>

#include "service/cli/command_line.h"

namespace kiln {

// How long a client waits for a daemon that went away mid-command.
inline constexpr std::chrono::seconds kRestartPatience{60};

// Returns a command per kind of job. Only `chosen` gets its flags, as reading them all would slow each start.
std::vector<Command> JobCommands(std::string_view chosen);
Command BatchCommand();
Command InitCommand();
// Returns the commands that inspect and steer a daemon.
std::vector<Command> ManageCommands();
Command DoctorCommand();

}  // namespace kiln
