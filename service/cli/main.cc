// kiln: the command line.
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/files.h"
#include "base/sibling.h"
#include "service/cli/commands.h"
#include "service/cli/completion_scripts.h"
#include "service/process/console.h"

namespace kiln {
namespace {

// A command that another of Kiln's programs runs.
struct ExternalCommand {
  const char* command;
  const char* program;
  const char* summary;
  // Whether the program has other commands too, and so must be told which.
  bool is_subcommand = false;
};

constexpr std::array<ExternalCommand, 3> kExternalCommands = {{
    {"serve", "kilnd", "Run the daemon, with local workers"},
    {"worker", "kiln-worker", "Join a daemon and run its tasks"},
    {"token", "kilnd", "Create, list or revoke access tokens", /*is_subcommand=*/true},
}};

// Replaces this process with the program, and returns only if that fails. `arguments[0]` becomes its name.
int Exec(const ExternalCommand& external, char** arguments) {
  std::string program = SiblingProgram(external.program);
  arguments[0] = program.data();
  execv(program.c_str(), arguments);
  return ReportError(FileError(errno, "start", program), kExitFailed);
}

Command CompletionCommand() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that completes commands and flags in a shell",
          .example = "kiln completion bash > ~/.local/share/bash-completion/completions/kiln",
          .flags = {{"SHELL", "", "One of bash, zsh, fish", shell.get()}},
          .run = [shell]() -> int {
            const std::string_view script = CompletionScript("kiln." + *shell);
            if (script.empty()) return ReportUsage("the shell must be bash, zsh or fish");
            Print("{}", script);
            return kExitDone;
          }};
}

int Main(int argc, char** argv) {
  const std::string_view chosen = argc > 1 ? argv[1] : "";
  std::vector<Command> commands = JobCommands(chosen);
  commands.push_back(BatchCommand());
  commands.push_back(InitCommand());
  for (const ExternalCommand& external : kExternalCommands) {
    if (chosen == external.command) return Exec(external, external.is_subcommand ? argv : argv + 1);
    // It is listed only for the help.
    commands.push_back({external.command, external.summary, "", {}, [] { return kExitUsage; }});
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
