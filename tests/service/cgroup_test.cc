#include "service/process/cgroup.h"

#include "tests/support/folder.h"

namespace kiln {
namespace {

TEST(Cgroup, Version2GivesTheTightestOnTheWayDown) {
  const TestFolder root;
  root.Write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  root.Write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  EXPECT_FALSE(ReadCgroupLimits(root.path()).cores || ReadCgroupLimits(root.path()).memory_bytes);
  root.Write("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
  root.Write("sys/fs/cgroup/slurm/job_7/cpu.max", "125000 50000\n");
  root.Write("sys/fs/cgroup/slurm/memory.max", "4294967296\n");
  root.Write("sys/fs/cgroup/slurm/job_7/memory.max", "8589934592\n");
  EXPECT_EQ(ReadCgroupLimits(root.path()).cores, 2.5);
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory_bytes, uint64_t{4} << 30);
}

TEST(Cgroup, Version1IsFoundThoughAContainerSeesItsHostsPaths) {
  const TestFolder root;
  root.Write("proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n1:name=systemd:/\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_FALSE(ReadCgroupLimits(root.path()).cores);
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824\n");
  EXPECT_EQ(ReadCgroupLimits(root.path()).cores, 0.5);
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory_bytes, 1 << 30);
}

}  // namespace
}  // namespace kiln
