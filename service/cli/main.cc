// kiln: the command line.
#include <unistd.h>

#include <array>
#include <cerrno>

#include "service/cli/commands.h"
#include "service/process/child.h"

namespace kiln {
namespace {

// Commands that are programs of their own.
struct Delegate {
  std::string_view command;
  const char* program;
  const char* summary;
  // Whether the program has other commands too, and so must be told which.
  bool is_subcommand = false;
};

constexpr std::array<Delegate, 3> kDelegates = {{
    {"serve", "kilnd", "Run the daemon, with local workers"},
    {"worker", "kiln-worker", "Join a daemon and run its tasks"},
    {"token", "kilnd", "Create, list or revoke access tokens", /*is_subcommand=*/true},
}};

// Returns only if the program could not be started. The first of `arguments` becomes its name.
int Become(const Delegate& delegate, char** arguments) {
  std::string program = SiblingProgram(delegate.program);
  arguments[0] = program.data();
  execv(program.c_str(), arguments);
  return ReportError(FileError(errno, "start", program), kExitFailed);
}

int Main(int argc, char** argv) {
  std::vector<Command> commands = JobCommands(argc > 1 ? argv[1] : "");
  commands.push_back(BatchCommand());
  commands.push_back(InitCommand());
  for (const Delegate& delegate : kDelegates) {
    if (argc > 1 && argv[1] == delegate.command)
      return Become(delegate, delegate.is_subcommand ? argv : argv + 1);
    // Listed for the help.
    commands.push_back({.name = std::string(delegate.command), .summary = delegate.summary, .run = [] {
                          return kExitUsage;
                        }});
  }
  for (Command& command : ManageCommands()) commands.push_back(std::move(command));
  commands.push_back(DoctorCommand());
  commands.push_back(CompletionCommand());
  const Command program{.name = "kiln",
                        .summary = "A headless render service and batch processor for game art.",
                        .example = "kiln bake tree.glb -o sprites --fit 3"};
  return RunSubcommand(program, commands, argc, argv);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) { return kiln::Main(argc, argv); }
