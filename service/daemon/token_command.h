#pragma once

#include "service/cli/command_line.h"

namespace kiln {

// `kiln token`. It is part of the daemon's program, since the first token must go straight into the database.
Command TokenCommand();

}  // namespace kiln
