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

// A child process, which the destructor kills and reaps. It has a process group of its own, so that Ctrl-C at
// a terminal reaches only its parent.
class Child : NonCopyable {
 public:
  struct Options {
    Path program;
    std::vector<std::string> arguments;
    // These variables are added to the parent's, or replace them if the child is isolated.
    std::map<std::string, std::string> environment;
    // Maps a descriptor's number in the child to the parent's descriptor that it copies.
    std::map<int, int> descriptors;
    // If set, the child inherits no variable and no descriptor, and its standard input is empty.
    bool is_isolated = false;
  };

  // Uses posix_spawn: fork is unsafe once gRPC has threads.
  static absl::StatusOr<std::unique_ptr<Child>> Start(const Options& options);
  ~Child() { Stop(); }

  void Signal(int number) const;
  // Says how the child ended, such as "exited with status 1", or returns nothing if it is still running.
  std::optional<std::string> Poll();
  // Returns the exit status once Poll has seen the child exit, unless a signal ended it.
  std::optional<int> exit_status() const { return exit_status_; }
  // Kills the child if it is still running, and says how it ended.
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
