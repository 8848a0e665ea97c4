// `kiln init`: writes a kind's example.
#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "jobs/examples.h"
#include "service/cli/commands.h"
#include "service/process/console.h"

namespace kiln {
namespace {

std::string KindsWithExamples() {
  std::vector<std::string> kinds;
  for (const Example& example : AllExamples()) kinds.emplace_back(example.kind);
  return JoinNames(kinds);
}

absl::Status CheckNoOverwrite(const Example& example, const Path& folder) {
  for (const Example::File& file : example.files) {
    const Path path = folder / file.path;
    std::error_code error;
    if (std::filesystem::exists(path, error) && ReadFile(path).value_or("") != file.bytes)
      return absl::AlreadyExistsError(path.native() +
                                      " is there already, so nothing was written; give -o another folder");
  }
  return absl::OkStatus();
}

int Init(const std::string& kind, const std::string& out) {
  const std::vector<Example> examples = AllExamples();
  const auto example = std::ranges::find(examples, kind, &Example::kind);
  if (example == examples.end())
    return ReportUsage(fmt::format("there is no example \"{}\"; choose from {}", kind, KindsWithExamples()));
  const Path folder = WithForwardSlashes(out.empty() ? kind : out);
  if (const absl::Status clear = CheckNoOverwrite(*example, folder); !clear.ok())
    return ReportError(clear, kExitRefused);
  for (const Example::File& file : example->files) {
    if (const absl::Status written = WriteFile(folder / file.path, file.bytes); !written.ok())
      return ReportError(written, kExitFailed);
  }
  Print("Wrote {} in {}, where you can try:\n  {}\n", CountOf(std::ssize(example->files), "file"),
        Printable(folder.native()), example->command);
  return kExitDone;
}

}  // namespace

Command InitCommand() {
  const auto kind = std::make_shared<std::string>();
  const auto out = std::make_shared<std::string>();
  return {.name = "init",
          .summary = "Write a working example to start from",
          .example = "kiln init town -o my-town",
          .flags = {{"KIND", "", "One of " + KindsWithExamples(), kind.get()},
                    {"-o,--out", "DIR", "Where to write it (default: a folder named KIND)", out.get()}},
          .run = [kind, out] { return Init(*kind, *out); }};
}

}  // namespace kiln
