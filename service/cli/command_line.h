// Parsing for all of Kiln's programs, behind a header free of CLI11.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "jobs/kit/command.h"

namespace kiln {

enum ExitStatus {
  kExitDone = 0,
  // The input was refused.
  kExitRefused = 1,
  kExitUsage = 2,
  // The service or the machine failed.
  kExitFailed = 3,
  // As shells report Ctrl-C.
  kExitInterrupted = 130,
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Flag> flags;
  // Called once the flags are filled in. Returns the exit status.
  std::function<int()> run;
};

// For a program that is one command.
int RunCommand(const Command& command, int argc, char** argv);
// For one whose first argument picks among several.
int RunSubcommand(const Command& program, std::span<const Command> commands, int argc, char** argv);

// Fills in these flags from the subcommand's arguments, which RunSubcommand has accepted.
void ParseAgain(const std::vector<Flag>& flags);

// Prints the error, and returns `exit_status`.
int ReportError(const absl::Status& status, ExitStatus exit_status);

}  // namespace kiln
