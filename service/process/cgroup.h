// What Docker, Kubernetes, Slurm or systemd allows this process.
#pragma once

#include <cstdint>
#include <optional>

#include "base/files.h"

namespace kiln {

struct CgroupLimits {
  std::optional<double> cores;
  std::optional<uint64_t> memory_bytes;
};

// The tightest of its control group's and those above, in version 1 or 2. `root` stands for /.
CgroupLimits ReadCgroupLimits(const Path& root = "/");

}  // namespace kiln
