#include "service/cli/job_flags.h"

#include <filesystem>

#include "service/queue/validation.h"

namespace kiln {

void JobFlags::AddTo(std::vector<Flag>& flags) {
  daemon.AddTo(flags, "Run on this daemon (default: $KILN_SERVER, or else run here)");
  flags.insert(flags.end(),
               {{"--detach", "", "Print the job's id and return. Needs a daemon", &detach},
                {"--patient", "",
                 "Wait out a daemon's limits on requests and queued jobs, instead of failing", &patient},
                {"--cache-dir", "DIR", "The cache for local runs (default: ~/.cache/kiln)", &cache_folder},
                {"--cache-size", "MIB", "What that cache may hold (default 4096)", &cache_mib},
                {"--json", "", "Print the result as JSON", &as_json}});
  option_flags_.AddTo(flags);
  reports.AddTo(flags);
}

absl::Status JobFlags::Check() {
  KILN_RETURN_IF_ERROR(daemon.Check());
  KILN_RETURN_IF_ERROR(
      Require(!detach || daemon.is_named(), "--detach needs a daemon; give --server or set KILN_SERVER"));
  KILN_RETURN_IF_ERROR(
      Require(!detach || !reports.is_wanted(),
              "a detached job has no result to report yet; give --junit or --format to `kiln wait`"));
  KILN_RETURN_IF_ERROR(reports.Prepare());
  KILN_RETURN_IF_ERROR(RequireRange("--cache-size", cache_mib, 0, INT32_MAX));
  KILN_RETURN_IF_ERROR(ApplyOptions());
  v1::JobOptions& options = *typed_.mutable_job();
  KILN_RETURN_IF_ERROR(SettleTags(options));
  for (const std::string& root : roots()) {
    std::error_code error;
    KILN_RETURN_IF_ERROR(
        Require(std::filesystem::exists(root, error), "--root " + root + " is not a folder or a file"));
  }
  return ValidateOptions(options);
}

}  // namespace kiln
