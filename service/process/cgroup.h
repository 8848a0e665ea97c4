// Reads the limits that Docker, Kubernetes, Slurm or systemd sets for this process.
#pragma once

#include <cstdint>
#include <optional>

#include "base/files.h"

namespace kiln {

struct CgroupLimits {
  std::optional<double> cores;
  std::optional<uint64_t> memory_bytes;
};

// Returns the tightest limits of the process's cgroup (version 1 or 2) and those above. `root` is for tests.
CgroupLimits ReadCgroupLimits(const Path& root = "/");

}  // namespace kiln
