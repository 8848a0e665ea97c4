#include "service/worker/worker_flags.h"

#include <algorithm>

#include "base/text.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

// A task gains little from more threads than this, and a large one needs about this much memory.
constexpr int kThreadsPerSlot = 2;
constexpr uint64_t kSlotBytes = 3072 * kMebibyte;
// The longest recording takes about five thread-hours.
constexpr int kThreadHoursPerTask = 8;

}  // namespace

std::vector<Flag> WorkerFlags::Flags() {
  std::vector<Flag> flags;
  daemon.AddTo(flags);
  flags.insert(
      flags.end(),
      {{"--slots", "N", "Tasks to run at once (default: one per two cores and 4 GiB)", &slots},
       {"--threads", "N", "Threads, shared among the slots (default: one per core)", &threads},
       {"--device", "software|gpu|N", "Use only this device (default: any, a GPU first)", &device},
       {"--tag", "TAG", "Something that jobs can --require. May be repeated", &tags},
       {"--name", "NAME", "For lists, `kiln drain` and `kiln cache purge` (default: the host's)", &name},
       {"--cache-dir", "DIR", "Where to keep inputs and scratch files", &cache_folder},
       {"--cache-size", "MIB", "What it may hold of inputs that are not in use (default 4096)", &cache_mib},
       {"--job-memory", "MIB", "Resident memory for each slot (default: a share of 3/4 of the machine's)",
        &job_memory_mib},
       {"--job-timeout", "S",
        "Fail a task that runs this long; 0 never does (default: 8 hours / a slot's threads, at least 2)",
        &job_timeout_seconds},
       {"--stall-seconds", "S", "Retry a task that makes no progress for this long (default 60)",
        &stall_seconds},
       {"--store-patience", "S",
        "Fail a job once the daemon's file store has failed it for this long (default 120)",
        &store_patience_seconds},
       {"--grace-seconds", "S",
        "After SIGTERM, give tasks this long to finish before handing them back (default 0)", &grace_seconds},
       {"--idle-exit", "S", "End after this long with no task", &idle_exit_seconds},
       {"--health-file", "FILE", "Touch this every few seconds while the worker is sound", &health_file},
       {"--log-format", "text|json", "With json, each line of the log is an object", &log_format},
       {"--follow-parent", "", "Stop when the process that started this one ends", &follow_parent}});
  return flags;
}

absl::Status WorkerFlags::Check() {
  KILN_RETURN_IF_ERROR(RequireRange("--threads", threads, 1, 1024));
  KILN_RETURN_IF_ERROR(RequireRange("--job-memory", job_memory_mib, 0, INT32_MAX));
  const uint64_t by_memory =
      DefaultJobMemoryBytes() / (job_memory_mib > 0 ? job_memory_mib * kMebibyte : kSlotBytes);
  if (!slots)
    slots = static_cast<int>(
        std::clamp<uint64_t>(std::min<uint64_t>(threads / kThreadsPerSlot, by_memory), 1, 256));
  KILN_RETURN_IF_ERROR(RequireRange("--slots", *slots, 1, 256));
  if (!job_timeout_seconds)
    job_timeout_seconds = 3600 * std::max(kThreadHoursPerTask / std::max(threads / *slots, 1), 2);
  KILN_RETURN_IF_ERROR(RequireRange("--job-timeout", *job_timeout_seconds, 0, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--stall-seconds", stall_seconds, 1, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--store-patience", store_patience_seconds, 1, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--grace-seconds", grace_seconds, 0, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--idle-exit", idle_exit_seconds.value_or(1), 0.1, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--cache-size", cache_mib, 0, INT32_MAX));
  KILN_RETURN_IF_ERROR(
      Require(!name.empty() && name == Printable(name, 200), "--name must be one short line of text"));
  tags = SplitTags(tags);
  KILN_RETURN_IF_ERROR(Require(std::ranges::count(tags, "gpu") == 0,
                               "\"gpu\" is not a tag; a worker that has one says so itself"));
  KILN_RETURN_IF_ERROR(ValidateTags({tags.begin(), tags.end()}));
  KILN_RETURN_IF_ERROR(daemon.Check());
  return ValidateDevice(device);
}

JobProcessOptions WorkerFlags::ProcessOptions() const {
  return {.device = device,
          .threads = std::max(threads / *slots, 1),
          .memory_bytes = job_memory_mib > 0 ? job_memory_mib * kMebibyte : DefaultJobMemoryBytes() / *slots,
          .stall_time = std::chrono::seconds(stall_seconds),
          .time_limit = std::chrono::seconds(*job_timeout_seconds),
          .wants_previews = true};
}

}  // namespace kiln
