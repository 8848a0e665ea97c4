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

// Returns the tightest limits of the process's control group and those above it, in version 1 or 2. Tests
// give another `root` in place of /.
CgroupLimits ReadCgroupLimits(const Path& root = "/");

}  // namespace kiln
