// `kiln completion`.

#include "service/cli/commands.h"
#include "service/cli/completion_scripts.h"
#include "service/process/console.h"

namespace kiln {

Command CompletionCommand() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that completes commands and flags in a shell",
          .example = "kiln completion bash > ~/.local/share/bash-completion/completions/kiln",
          .flags = {{"SHELL", "", "One of bash, zsh, fish", shell.get()}},
          .run = [shell]() -> int {
            const std::string_view script = CompletionScript("kiln." + *shell);
            if (script.empty())
              return ReportError(absl::InvalidArgumentError("the shell must be bash, zsh or fish"),
                                 kExitUsage);
            Print("{}", script);
            return kExitDone;
          }};
}

}  // namespace kiln
