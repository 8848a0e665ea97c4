#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "kiln/internal/job_process.pb.h"
#include "service/process/channel.h"
#include "service/process/child.h"
#include "service/process/input_broker.h"
#include "service/process/machine.h"

namespace kiln {

struct JobProcessOptions {
  Path program = SiblingProgram("kiln-job");
  // The process may write only in its own folder below this. If this is empty, it can run no task.
  Path scratch_root;
  // The device for tasks that leave the choice open, as JobOptions names it. A device's number overrides
  // every task.
  std::string device;
  int threads = 1;
  // The cap on resident memory. Address space is not capped: drivers reserve far more than they use.
  uint64_t memory_bytes = DefaultJobMemoryBytes();
  // How long a task may go without reporting progress.
  std::chrono::milliseconds stall_time = std::chrono::seconds(60);
  // How long a task may run, or 0 for no limit.
  std::chrono::milliseconds time_limit{0};
  bool wants_previews = false;
};

// The parent's side of one job process. The process stays warm between tasks, and is replaced after anything
// that leaves its state in doubt.
class JobProcess {
 public:
  struct Observer {
    std::function<void(double)> on_progress = [](double) {};
    std::function<void(std::string_view)> on_log = [](std::string_view) {};
    std::function<void(const std::string&)> on_preview = [](const std::string&) {};
    // This is polled, and the task is stopped once it returns false.
    std::function<bool()> is_wanted = [] { return true; };
  };

  explicit JobProcess(JobProcessOptions options) : options_(std::move(options)) {}

  // Starts the process ahead of its first task, without waiting for it.
  absl::Status WarmUp();

  // Makes a new folder that the process may write a task's files in.
  absl::StatusOr<ScratchFolder> NewOutputFolder();

  // Runs a task. A crash, a hang or an exceeded cap is a result too. A task no longer wanted is handed back.
  v1::TaskResult Run(internal::RunTask request, InputLocations inputs, const Observer& observer);

  absl::StatusOr<internal::Machine> DescribeMachine(bool probe_encoders);

 private:
  using Time = std::chrono::steady_clock::time_point;

  absl::Status MakeOwnFolder();
  // Sends a request, and returns the process's answer or a result that says why there is none.
  internal::FromJobProcess Exchange(const internal::ToJobProcess& request, const Observer& observer);
  bool Pump(const Observer& observer);
  void ReadLog(const Observer& observer);
  std::optional<v1::TaskResult> CheckLimits(Time deadline, Time last_progress) const;
  v1::TaskResult Crashed(const Observer& observer);

  JobProcessOptions options_;
  std::optional<ScratchFolder> own_folder_;
  std::unique_ptr<Child> child_;
  std::optional<Channel> channel_;
  std::optional<InputBroker> broker_;
  // The inputs of the running task.
  InputLocations inputs_;
  // The child's standard output and error.
  Descriptor log_;
  std::string partial_line_;
  std::string last_line_;
};

}  // namespace kiln
