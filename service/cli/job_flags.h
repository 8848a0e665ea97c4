#pragma once

#include "kiln/v1/jobs.pb.h"
#include "service/cli/ci_reports.h"
#include "service/cli/daemon_flags.h"

namespace kiln {

// The flags that every job command has, and `kiln run` too.
struct JobFlags {
  void AddTo(std::vector<Flag>& flags);
  // An error is wrong usage.
  absl::Status Check();
  // This holds after Check.
  v1::JobOptions Options() const;

  DaemonFlags daemon;
  CiReports reports;
  std::string cache_folder;
  std::string device;
  std::vector<std::string> required;
  std::vector<std::string> roots;
  std::optional<int> threads;
  int cache_mib = 4096;
  int priority = 0;
  bool detach = false;
  bool patient = false;
  bool no_cache = false;
  bool strict = false;
  bool as_json = false;
};

}  // namespace kiln
