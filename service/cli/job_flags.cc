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
                {"--priority", "N", "Higher runs first (default 0)", &priority},
                {"--require", "gpu|TAG", "Only on a worker with a GPU, or with this --tag. May be repeated",
                 &required},
                {"--no-cache", "", "Do the work again even if its result is cached", &no_cache},
                {"--cache-dir", "DIR", "The cache for local runs (default: ~/.cache/kiln)", &cache_folder},
                {"--cache-size", "MIB", "What that cache may hold (default 4096)", &cache_mib},
                {"--threads", "N", "Use at most this many (default: one per core)", &threads},
                {"--device", "software|gpu|N", "What to render on (default: a GPU if there is one)", &device},
                {"--root", "PATH",
                 "Let inputs refer to files below this folder, or to this file. May be repeated", &roots},
                {"--strict", "", "Fail on warnings", &strict},
                {"--json", "", "Print the result as JSON", &as_json}});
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
  if (threads) KILN_RETURN_IF_ERROR(RequireRange("--threads", *threads, 1, 1024));
  KILN_RETURN_IF_ERROR(RequireRange("--cache-size", cache_mib, 0, INT32_MAX));
  required = SplitTags(required);
  if (std::erase(required, "gpu") > 0) {
    KILN_RETURN_IF_ERROR(Require(device.empty() || device == "gpu",
                                 "--require gpu and --device both choose the device; give only one"));
    device = "gpu";
  }
  for (const std::string& root : roots) {
    std::error_code error;
    KILN_RETURN_IF_ERROR(
        Require(std::filesystem::exists(root, error), "--root " + root + " is not a folder or a file"));
  }
  return ValidateOptions(Options());
}

v1::JobOptions JobFlags::Options() const {
  v1::JobOptions options;
  options.set_priority(priority);
  options.set_no_cache(no_cache);
  options.set_strict(strict);
  options.set_device(device);
  options.set_threads(threads.value_or(0));
  options.mutable_tags()->Assign(required.begin(), required.end());
  return options;
}

}  // namespace kiln
