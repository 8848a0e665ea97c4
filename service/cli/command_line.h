// Parsing for all of Kiln's programs, behind a header free of CLI11.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/status.h"

namespace kiln {

enum ExitStatus {
  kExitDone = 0,
  // The input was refused.
  kExitRefused = 1,
  kExitUsage = 2,
  // The service or the machine failed.
  kExitFailed = 3,
  // This is the status that shells report for Ctrl-C.
  kExitInterrupted = 130,
};

// A command-line argument.
struct Flag {
  // A bool is a switch, a pair takes two values, and a vector may be given many times.
  using Target = std::variant<bool*, int*, std::string*, std::optional<std::string>*, std::optional<int>*,
                              std::optional<double>*, std::optional<std::pair<std::string, std::string>>*,
                              std::vector<std::string>*>;

  // "--frames", "-o,--out", or a positional argument: "MODEL" if it is required, "[MODEL]" if optional.
  std::string names;
  // What stands for the value in the help, such as "N".
  std::string value_name;
  std::string help;
  // Parsing fills this in.
  Target target;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Flag> flags;
  // Called once the flags are filled in. Returns the exit status.
  std::function<int()> run;
};

// Parses the arguments of a program that is one command, and runs it.
int RunCommand(const Command& command, int argc, char** argv);
// Does the same for a program whose first argument picks among several commands.
int RunSubcommand(const Command& program, std::span<const Command> commands, int argc, char** argv);

// Fills in these flags from the subcommand's arguments, which RunSubcommand has accepted.
void ParseAgain(const std::vector<Flag>& flags);

// Prints the error, and returns `exit_status`.
int ReportError(const absl::Status& status, ExitStatus exit_status);
inline int ReportUsage(const std::string& complaint) {
  return ReportError(absl::InvalidArgumentError(complaint), kExitUsage);
}

}  // namespace kiln
