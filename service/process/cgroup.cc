#include "service/process/cgroup.h"

#include <algorithm>
#include <fstream>

namespace kiln {
namespace {

template <typename Number>
void Tighten(std::optional<Number>& limit, Number value) {
  if (value > 0) limit = std::min(limit.value_or(value), value);
}

// No limit is "max" or -1, either of which reads as nothing above 0.
void ReadGroup(const Path& group, CgroupLimits& limits) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (period > 0) Tighten(limits.cores, quota / period);
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (uint64_t bytes = 0; std::ifstream(group / file) >> bytes) Tighten(limits.memory_bytes, bytes);
  }
}

}  // namespace

CgroupLimits ReadCgroupLimits(const Path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path". Version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    // In a container, the path may be the host's, and only the top of the tree its own.
    Path group = root / "sys/fs/cgroup" / controllers;
    ReadGroup(group, limits);
    for (const Path& part : Path(path).relative_path()) ReadGroup(group /= part, limits);
  }
  return limits;
}

}  // namespace kiln
