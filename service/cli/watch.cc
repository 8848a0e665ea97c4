#include "service/cli/watch.h"

#include "base/text.h"
#include "service/cli/command_line.h"
#include "service/process/console.h"
#include "service/process/interrupts.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// Polling sees what inotify misses: network folders, new files that match a glob, and saving by renaming.
constexpr std::chrono::milliseconds kPollInterval{300};

using Stamps = std::map<Path, std::pair<fs::file_time_type, uintmax_t>>;

// Returns whether this process's output goes to the file. Such a file changes with every run.
bool IsOurLog(const Path& file) {
  std::error_code error;
  return fs::equivalent(file, "/dev/stdout", error) || fs::equivalent(file, "/dev/stderr", error);
}

Stamps StampsOf(const std::map<std::string, InputList::Input>& inputs) {
  Stamps stamps;
  std::error_code error;
  for (const auto& [name, input] : inputs) {
    if (IsOurLog(input.location)) continue;
    stamps[input.location] = {fs::last_write_time(input.location, error),
                              fs::file_size(input.location, error)};
  }
  return stamps;
}

// Waits for the files to differ from `before`. Returns false if it was interrupted.
bool AwaitChange(const Stamps& before, const std::function<Stamps()>& read_stamps) {
  std::stop_source stop;
  const InterruptWatcher interrupts([&] { stop.request_stop(); });
  for (Stamps last = before; SleepUnlessStopped(stop.get_token(), kPollInterval);) {
    Stamps now = read_stamps();
    // Two polls must agree, since an editor may still be writing.
    if (now != before && now == last) return true;
    last = std::move(now);
  }
  return false;
}

}  // namespace

int RunOnEveryChange(const std::function<std::map<std::string, InputList::Input>()>& list,
                     const std::function<int()>& run) {
  const auto read_stamps = [&] { return StampsOf(list()); };
  for (bool is_first = true;; is_first = false) {
    // The files are stamped before the run, so that an edit during it counts.
    const Stamps before = read_stamps();
    const int status = run();
    if (!FlushOutput().ok() || status == kExitInterrupted || (status == kExitUsage && is_first))
      return status;
    PrintNote("watching {}; Ctrl-C stops\n", CountOf(std::ssize(before), "file"));
    if (!AwaitChange(before, read_stamps)) return kExitInterrupted;
  }
}

}  // namespace kiln
