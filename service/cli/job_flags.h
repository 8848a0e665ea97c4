#pragma once

#include "base/non_copyable.h"
#include "kiln/v1/jobs.pb.h"
#include "service/cli/ci_reports.h"
#include "service/cli/daemon_flags.h"
#include "service/cli/option_flags.h"

namespace kiln {

// The flags that every job command has, and `kiln run` too.
class JobFlags : NonCopyable {
 public:
  void AddTo(std::vector<Flag>& flags);
  // Reads the options that were typed, and touches no file. An error means wrong usage.
  absl::Status ApplyOptions() const { return option_flags_.Apply(); }
  // Reads the options, checks all of the flags and prepares the reports. An error means wrong usage.
  absl::Status Check();

  // Call these only after ApplyOptions or Check.
  const v1::JobOptions& options() const { return typed_.job(); }
  const auto& roots() const { return typed_.roots(); }

  DaemonFlags daemon;
  CiReports reports;
  std::string cache_folder;
  int cache_mib = 4096;
  bool detach = false;
  bool patient = false;
  bool as_json = false;

 private:
  v1::CommonCommand typed_;
  OptionFlags option_flags_{typed_};
};

}  // namespace kiln
