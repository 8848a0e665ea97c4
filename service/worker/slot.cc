#include "service/worker/slot.h"

#include <fmt/core.h>

#include "base/backoff.h"
#include "service/messages.h"
#include "service/process/interrupts.h"
#include "service/worker/lease_keeper.h"

namespace kiln {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPause{500};
constexpr std::chrono::seconds kLongestPause{3};
// After this, a full disk counts as a fault.
constexpr std::chrono::minutes kFullDiskPatience{10};
// A worker that has handed a task back for lack of space leaves the next ones to others for this long, which
// is too short for it to count as absent.
constexpr std::chrono::seconds kFullDiskRest{3};
// A long transfer may fail now and then, and still be making progress.
constexpr int kLeastStoreFailures = 3;

// Whose disk a step writes to.
enum class Disk { kOwn, kDaemons };

// One attempt at one task, from its claim to its report.
class Attempt {
 public:
  Attempt(TaskSource& source, const v1::Assignment& assignment, std::stop_token stop)
      : source_(source),
        assignment_(assignment),
        stop_(std::move(stop)),
        lease_(source, assignment.lease()) {}

  void Run(JobProcess& process) {
    v1::FinishTaskRequest report;
    *report.mutable_lease() = assignment_.lease();
    v1::TaskResult& result = *report.mutable_result();
    if (const absl::Status status = Produce(process, result); !status.ok()) result = FaultOf(status);
    const std::vector<std::string> log = lease_.TakeLog();
    report.mutable_log()->Assign(log.begin(), log.end());

    const absl::Status reported = RetryThroughOutage(Disk::kDaemons, [&] { return source_.Finish(report); });
    if (reported.ok() || absl::IsAborted(reported)) return;
    // Say why the result was turned down. If this fails too, the lease runs out and the task is retried.
    result = FaultOf(reported);
    source_.Finish(report).IgnoreError();
  }

  bool lacked_space() const { return lacked_space_; }

 private:
  // A run of failures of one kind.
  struct Outage {
    steady_clock::duration Extend() {
      if (++failures == 1) start = steady_clock::now();
      return steady_clock::now() - start;
    }

    int failures = 0;
    steady_clock::time_point start;
  };

  bool IsWanted() const { return lease_.is_held() && !stop_.stop_requested(); }

  v1::TaskResult FaultOf(const absl::Status& status) const {
    if (lacked_space_) return FailedResult(v1::TaskResult::OUTCOME_HANDED_BACK, kDiskFull, MessageOf(status));
    if (!IsWanted())
      return FailedResult(v1::TaskResult::OUTCOME_HANDED_BACK, "machine-failed", MessageOf(status));
    if (absl::IsUnavailable(status) && store_failed_) {
      return FaultResult(kStoreFailed,
                         fmt::format("the file store failed for over {} s; mend it, and run `kiln retry`: {}",
                                     source_.StorePatience()->count(), MessageOf(status)));
    }
    return FaultResult(absl::IsResourceExhausted(status) ? kDiskFull : ProblemCode("machine-failed"),
                       MessageOf(status));
  }

  absl::Status Produce(JobProcess& process, v1::TaskResult& result) {
    std::optional<ScratchFolder> outputs;
    const auto is_wanted = [this] { return IsWanted(); };
    KILN_RETURN_IF_ERROR(RetryThroughOutage(Disk::kOwn, [&]() -> absl::Status {
      outputs.reset();
      KILN_ASSIGN_OR_RETURN(InputLocations inputs, source_.FetchInputs(assignment_.task(), is_wanted));
      KILN_ASSIGN_OR_RETURN(ScratchFolder folder, process.NewOutputFolder());
      lease_.SetWaiting("");
      result = RunIn(process, std::move(inputs), outputs.emplace(std::move(folder)).path());
      return HasProblem(result, kDiskFull) ? absl::ResourceExhaustedError(result.problems(0).message())
                                           : absl::OkStatus();
    }));
    return RetryThroughOutage(Disk::kDaemons,
                              [&] { return source_.StoreOutputs(result, outputs->path(), is_wanted); });
  }

  v1::TaskResult RunIn(JobProcess& process, InputLocations inputs, const Path& output_folder) {
    internal::RunTask request;
    *request.mutable_task() = assignment_.task();
    request.set_output_folder(output_folder);
    return process.Run(std::move(request), std::move(inputs),
                       {.on_progress = [this](double done) { lease_.SetProgress(done); },
                        .on_log = [this](std::string_view line) { lease_.Log(line); },
                        .on_preview = [this](const std::string& jpeg) { lease_.SetPreview(jpeg); },
                        .is_wanted = [this] { return IsWanted(); }});
  }

  // Repeats `step` through an outage, for as long as the task is ours and the wait is within its bound.
  absl::Status RetryThroughOutage(Disk disk, const std::function<absl::Status()>& step) {
    Backoff backoff(kPause, kLongestPause);
    Outage full_disk;
    Outage failing_store;
    absl::Status status = step();
    while (source_.StorePatience() && (absl::IsUnavailable(status) || absl::IsResourceExhausted(status))) {
      const bool is_full = absl::IsResourceExhausted(status);
      if (!(is_full ? NoteFullDisk(disk, status, full_disk) : NoteUnavailable(status, failing_store))) break;
      // Long enough for a renewal to say whether another worker has room.
      const bool is_own = is_full && disk == Disk::kOwn;
      if (!SleepUnlessStopped(stop_, backoff.Next() + (is_own ? kPause : kPause.zero())) || !IsWanted())
        break;
      if (is_own && lease_.should_hand_back()) {
        lacked_space_ = true;
        break;
      }
      status = step();
    }
    lease_.SetWaiting("");
    return status;
  }

  // These two return whether to go on waiting.
  bool NoteFullDisk(Disk disk, const absl::Status& status, Outage& outage) {
    if (outage.failures == 0) lease_.Log("waiting for disk space: " + MessageOf(status));
    if (disk == Disk::kOwn) source_.FreeSpace();
    lease_.SetWaiting("disk space: " + MessageOf(status), disk == Disk::kOwn);
    return outage.Extend() <= kFullDiskPatience;
  }

  bool NoteUnavailable(const absl::Status& status, Outage& outage) {
    // With no daemon, a worker waits for ever.
    if (!lease_.is_connected()) outage = {};
    // A daemon that has just gone also fails one call before a renewal shows it.
    if (outage.failures == 1) lease_.Log("waiting for the file store: " + MessageOf(status));
    if (outage.failures > 0) lease_.SetWaiting("the file store: " + MessageOf(status));
    store_failed_ = outage.Extend() > *source_.StorePatience() && outage.failures >= kLeastStoreFailures;
    return !store_failed_;
  }

  TaskSource& source_;
  const v1::Assignment& assignment_;
  std::stop_token stop_;
  LeaseKeeper lease_;
  bool lacked_space_ = false;
  bool store_failed_ = false;
};

}  // namespace

void RunSlot(TaskSource& source, JobProcess& process, const std::stop_token& stop) {
  while (!stop.stop_requested() && source.IsOpen()) {
    // A failure to start is reported with the first task.
    process.WarmUp().IgnoreError();
    const absl::StatusOr<v1::ClaimTaskResponse> claimed = source.Claim();
    std::chrono::milliseconds rest = claimed.ok() ? kPause.zero() : kPause;
    if (claimed.ok() && claimed->has_assignment()) {
      Attempt attempt(source, claimed->assignment(), stop);
      attempt.Run(process);
      if (attempt.lacked_space()) rest = kFullDiskRest;
    }
    if (rest.count() > 0) SleepUnlessStopped(stop, rest);
  }
}

}  // namespace kiln
