#include "service/daemon/upkeep.h"

#include <fmt/core.h>

#include "base/text.h"
#include "service/process/interrupts.h"
#include "service/process/log.h"

namespace kiln {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

void RunMaintenance(const DaemonParts& parts, LocalWorkers& workers, const std::stop_token& stop) {
  steady_clock::time_point last_round = steady_clock::now();
  // While the daemon was down, asleep or unable to write, workers may have had nobody to renew with. That is
  // not their fault, so they get a whole lease's time after it.
  steady_clock::time_point sound_since = last_round;
  absl::Status reported;
  do {
    workers.Maintain();
    absl::Status status = parts.gate.Refresh();
    const steady_clock::time_point now = steady_clock::now();
    if (now - std::exchange(last_round, now) > Queue::kLeaseTime / 2 || !reported.ok()) sound_since = now;
    if (status.ok()) status = parts.queue.Maintain(/*expire=*/now - sound_since >= Queue::kLeaseTime);
    if (!status.ok() && status != reported)
      Log(LogLevel::kError, "the store is failing: " + MessageOf(status));
    if (absl::IsUnavailable(reported) && status.ok()) Log(LogLevel::kInfo, "the store answers again");
    reported = status;
  } while (SleepUnlessStopped(stop, milliseconds(200)));
}

void RunCollector(BlobLedger& ledger, const StoreClaim& claim, const Retention& retention, Metrics& metrics,
                  const std::stop_token& stop) {
  bool was_over = false;
  do {
    const absl::Status claimed = claim();
    const absl::StatusOr<BlobLedger::Collected> collected =
        claimed.ok() ? ledger.Collect([&] { return !stop.stop_requested(); }) : claimed;
    if (!collected.ok()) {
      Log(LogLevel::kWarning, "old jobs and files were not collected: " + MessageOf(collected.status()));
      continue;
    }
    if (!collected->deletion_error.ok())
      Log(LogLevel::kWarning, "some old files could not be deleted: " + MessageOf(collected->deletion_error));
    metrics.SetHeldBytes(collected->held_bytes);
    if (collected->jobs + collected->blobs > 0) {
      Log(LogLevel::kInfo, fmt::format("collected {} and {}", CountOf(collected->jobs, "job"),
                                       CountOf(collected->blobs, "file")));
    }
    const bool is_over = collected->held_bytes > retention.max_bytes;
    if (!std::exchange(was_over, is_over) && is_over) {
      Log(LogLevel::kWarning,
          fmt::format("jobs that are unfinished or just finished hold {}, which is over --max-size",
                      ByteSize(collected->held_bytes)));
    }
  } while (SleepUnlessStopped(stop, milliseconds(std::min<int64_t>(retention.GraceMs(), 60'000))));
}

}  // namespace kiln
