// Confines a process that parses other people's files and runs their scripts.
#pragma once

#include <filesystem>
#include <vector>

namespace kiln {

// Says which of the kernel's protections are in force.
struct Sandbox {
  bool is_whole() const { return landlock && seccomp; }

  // Limits the files that can be opened.
  bool landlock = false;
  // Limits the system calls, so that there is no network and no other program.
  bool seccomp = false;
};

// From now on, this process can open only libraries, GPUs, the drivers' caches and these paths. It cannot be
// undone. Call it before any thread is started.
Sandbox EnterSandbox(const std::vector<std::filesystem::path>& readable,
                     const std::vector<std::filesystem::path>& writable);

// Returns what EnterSandbox returned, or no protections if it has not been called.
const Sandbox& CurrentSandbox();

}  // namespace kiln
