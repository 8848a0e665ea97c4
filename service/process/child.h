#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/non_copyable.h"
#include "base/sibling.h"

namespace kiln {

// A child process, which is killed and reaped when this goes. It has a process group of its own, so that
// Ctrl-C at a terminal reaches only its parent.
class Child : NonCopyable {
 public:
  struct Options {
    Path program;
    std::vector<std::string> arguments;
    // On top of the parent's, unless it is isolated.
    std::map<std::string, std::string> environment;
    // From a descriptor's number in the child to one of the parent's.
    std::map<int, int> descriptors;
    // It inherits no variable and no descriptor, and its standard input is empty.
    bool is_isolated = false;
  };

  // Uses posix_spawn: fork is unsafe once gRPC has threads.
  static absl::StatusOr<std::unique_ptr<Child>> Start(const Options& options);
  ~Child();

  void Signal(int number) const;
  // How it ended, such as "exited with status 1", or nothing if it is still running.
  std::optional<std::string> Poll();
  // Set once Poll has seen it exit, unless a signal ended it.
  std::optional<int> exit_status() const { return exit_status_; }
  // Kills it if need be, and says how it ended.
  std::string Stop();
  uint64_t ResidentBytes() const;

 private:
  explicit Child(pid_t pid) : pid_(pid) {}
  void Reap(int wait_flags);

  pid_t pid_;
  std::optional<std::string> ending_;
  std::optional<int> exit_status_;
};

}  // namespace kiln
