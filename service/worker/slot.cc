#include "service/worker/slot.h"

#include "service/messages.h"
#include "service/process/interrupts.h"
#include "service/worker/lease_keeper.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kPause{500};
// After this, a full disk counts as a fault, and another worker gets its chance.
constexpr std::chrono::minutes kFullDiskPatience{10};

bool HitFullDisk(const v1::TaskResult& result) {
  return result.outcome() == v1::TaskResult::OUTCOME_FAULT && !result.problems().empty() &&
         result.problems(0).code() == "disk-full";
}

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
    if (const absl::Status status = Persist([&] { return Produce(process, result); }); !status.ok()) {
      result = FaultOf(status);
    }
    const std::vector<std::string> log = lease_.TakeLog();
    report.mutable_log()->Assign(log.begin(), log.end());

    const absl::Status reported = Persist([&] { return source_.Finish(report); });
    if (reported.ok() || absl::IsAborted(reported)) return;
    // Say why the result was turned down. If this fails too, the lease runs out and the task is retried.
    result = FaultOf(reported);
    source_.Finish(report).IgnoreError();
  }

 private:
  bool IsWanted() const { return lease_.is_held() && !stop_.stop_requested(); }

  v1::TaskResult FaultOf(const absl::Status& status) const {
    return FailedResult(IsWanted() ? v1::TaskResult::OUTCOME_FAULT : v1::TaskResult::OUTCOME_HANDED_BACK,
                        absl::IsResourceExhausted(status) ? "disk-full" : "machine-failed",
                        MessageOf(status));
  }

  absl::Status Produce(JobProcess& process, v1::TaskResult& result) {
    const auto is_wanted = [this] { return IsWanted(); };
    KILN_ASSIGN_OR_RETURN(const auto locations, source_.FetchInputs(assignment_.task(), is_wanted));
    KILN_ASSIGN_OR_RETURN(const ScratchFolder outputs, ScratchFolder::Create(source_.ScratchRoot()));
    internal::RunTask request;
    *request.mutable_task() = assignment_.task();
    for (const auto& [digest, path] : locations) (*request.mutable_locations())[digest] = path;
    request.set_output_folder(outputs.path());

    result = process.Run(std::move(request),
                         {.on_progress = [this](double done) { lease_.SetProgress(done); },
                          .on_log = [this](std::string_view line) { lease_.Log(line); },
                          .on_preview = [this](const std::string& jpeg) { lease_.SetPreview(jpeg); },
                          .is_wanted = is_wanted});
    if (HitFullDisk(result)) return absl::ResourceExhaustedError(result.problems(0).message());
    return Persist([&] { return source_.StoreOutputs(result, outputs.path(), is_wanted); });
  }

  // Repeats `step` through an outage, for as long as the task is ours.
  absl::Status Persist(const std::function<absl::Status()>& step) {
    while (true) {
      absl::Status status = step();
      if (status.ok() || !source_.IsWorthWaiting(status)) return status;
      const auto now = std::chrono::steady_clock::now();
      if (absl::IsResourceExhausted(status)) {
        if (!disk_full_since_) lease_.Log("waiting for disk space: " + MessageOf(status));
        if (now - disk_full_since_.emplace(disk_full_since_.value_or(now)) > kFullDiskPatience) return status;
      }
      if (!SleepUnlessStopped(stop_, kPause) || !IsWanted()) return status;
    }
  }

  TaskSource& source_;
  const v1::Assignment& assignment_;
  std::stop_token stop_;
  LeaseKeeper lease_;
  std::optional<std::chrono::steady_clock::time_point> disk_full_since_;
};

}  // namespace

void RunSlot(TaskSource& source, JobProcess& process, const std::stop_token& stop) {
  while (!stop.stop_requested() && source.IsOpen()) {
    // A failure to start is reported with the first task.
    process.WarmUp().IgnoreError();
    const absl::StatusOr<v1::ClaimTaskResponse> claimed = source.Claim();
    if (!claimed.ok()) {
      SleepUnlessStopped(stop, kPause);
    } else if (claimed->has_assignment()) {
      Attempt(source, claimed->assignment(), stop).Run(process);
    }
  }
}

}  // namespace kiln
