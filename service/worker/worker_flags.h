#pragma once

#include "service/cli/daemon_flags.h"
#include "service/worker/job_process.h"

namespace kiln {

// The flags of `kiln worker`. Sizes that are left out come from the machine, or its container's limits.
struct WorkerFlags {
  std::vector<Flag> Flags();
  // Checks the flags, and fills in those that were left out. An error means wrong usage.
  absl::Status Check();
  JobProcessOptions ProcessOptions() const;

  DaemonFlags daemon;
  std::string name = HostName();
  std::vector<std::string> tags;
  std::string cache_folder = DefaultCacheFolder() / "worker";
  std::string device;
  std::string health_file;
  std::string log_format = "text";
  std::optional<int> slots;
  std::optional<int> job_timeout_seconds;
  std::optional<double> idle_exit_seconds;
  int threads = UsableCores();
  int job_memory_mib = 0;
  int cache_mib = 4096;
  int stall_seconds = 60;
  int store_patience_seconds = 120;
  int grace_seconds = 0;
  bool follow_parent = false;
};

}  // namespace kiln
