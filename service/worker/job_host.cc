#include "service/worker/job_host.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <hwy/targets.h>
#include <malloc.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

#include "base/build_info.h"
#include "base/parallel.h"
#include "base/sandbox.h"
#include "base/text.h"
#include "formats/module_loader.h"
#include "formats/video/codecs.h"
#include "jobs/kit/recording/parts.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/internal/job_process.pb.h"
#include "render/gl/device.h"
#include "render/self_test.h"
#include "service/messages.h"
#include "service/process/channel.h"
#include "service/process/input_broker.h"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressEvery{50};
constexpr std::chrono::seconds kPreviewEvery{1};

// The state that the job process keeps from one task to the next.
struct Process {
  absl::Status OpenDevice(const std::string& choice) {
    if (device && device_choice == choice) return absl::OkStatus();
    device.reset();
    KILN_ASSIGN_OR_RETURN(device, gl::Device::Open(choice));
    device_choice = choice;
    return absl::OkStatus();
  }

  Channel parent{Descriptor(Channel::kChildDescriptor)};
  std::atomic<bool> cancelled = false;
  std::unique_ptr<gl::Device> device;
  std::string device_choice;
};

class TaskContext : public Context {
 public:
  TaskContext(Process& process, const internal::RunTask& request, v1::TaskResult& result)
      : process_(process),
        task_(request.task()),
        result_(result),
        next_preview_(request.wants_previews() ? Clock::now() : Clock::time_point::max()) {}

  absl::Status Advance(double fraction) override {
    if (process_.cancelled) return absl::CancelledError("the task was cancelled");
    if (Clock::now() - last_report_ < kProgressEvery) return absl::OkStatus();
    last_report_ = Clock::now();
    internal::FromJobProcess event;
    event.set_progress(fraction);
    process_.parent.Send(event);
    return absl::OkStatus();
  }

  void OfferPreview(const std::function<std::string()>& encode) override {
    if (Clock::now() < next_preview_) return;
    internal::FromJobProcess event;
    event.set_preview(encode());
    process_.parent.Send(event);
    next_preview_ = Clock::now() + kPreviewEvery;
  }

  // The parent reads standard error, so that what drivers print and a crash's last words are logged too.
  void Log(std::string_view line) override { fmt::print(stderr, "{}\n", line); }
  void Print(std::string_view line) override { *result_.mutable_report() += Printable(line) + '\n'; }
  void Count(const std::string& name, double amount) override { (*result_.mutable_stats())[name] += amount; }
  Problems& problems() override { return problems_; }
  int threads() const override { return task_.threads(); }

  absl::StatusOr<gl::Device*> OpenDevice() override {
    const absl::Status opened = process_.OpenDevice(task_.device());
    lacks_device_ = !opened.ok();
    KILN_RETURN_IF_ERROR(opened);
    const gl::DeviceInfo& info = process_.device->info();
    v1::Fingerprint& fingerprint = *result_.mutable_fingerprint();
    fingerprint.set_renderer(Printable(info.renderer));
    fingerprint.set_driver(Printable(info.version));
    fingerprint.set_software(info.software);
    fingerprint.set_device_index(info.index);
    return process_.device.get();
  }

  ProblemCode FaultCode(const absl::Status& status) const {
    if (lacks_device_) return "no-device";
    return absl::IsResourceExhausted(status) ? kDiskFull : ProblemCode("machine-failed");
  }

 private:
  Process& process_;
  const v1::Task& task_;
  v1::TaskResult& result_;
  Clock::time_point next_preview_;
  Problems problems_;
  bool lacks_device_ = false;
  Clock::time_point last_report_ = Clock::now();
};

InputTree InputsOf(const internal::RunTask& request) {
  std::map<std::string, InputTree::Entry> entries;
  for (const v1::File& file : request.task().inputs()) {
    entries[file.path()] = {
        .sha256 = file.blob().sha256(), .size = file.blob().size_bytes(), .unavailable = file.unavailable()};
  }
  return InputTree(std::move(entries),
                   [](const InputTree::Entry& entry) { return RequestInput(entry.sha256); });
}

void AddOutputs(const OutputTree& outputs, v1::TaskResult& result) {
  for (const auto& [path, entry] : outputs.entries()) {
    v1::File& file = *result.add_files();
    file.set_path(path);
    file.mutable_blob()->set_sha256(entry.sha256);
    file.mutable_blob()->set_size_bytes(entry.size);
  }
  for (const std::string& path : outputs.removals()) {
    // The folder is the top one of the path, so that every folder below it that this empties may be removed.
    const size_t slash = path.find('/');
    v1::StaleFiles& stale = *result.add_stale_files();
    stale.set_folder(path.substr(0, slash == std::string::npos ? 0 : slash));
    stale.add_names(path.substr(slash + 1));
  }
}

void AddProblem(const Problem& problem, v1::TaskResult& result) {
  v1::Problem& added = *result.add_problems();
  added.set_severity(problem.severity == Severity::kError ? v1::Problem::SEVERITY_ERROR
                                                          : v1::Problem::SEVERITY_WARNING);
  added.set_code(problem.code);
  added.set_file(problem.place.file);
  added.set_where(problem.place.where);
  added.set_message(Printable(problem.message));
}

absl::Status Execute(const JobRunners& runners, const v1::Task& task, const InputTree& inputs,
                     Context& context, v1::Plan& plan, OutputTree& outputs) {
  const auto runner = std::ranges::find_if(runners, [&](const auto& each) { return each->Handles(task); });
  // In the midst of an upgrade, a newer worker may get the next attempt.
  if (const auto spec = task.planning() ? UnpackSpec(task.spec()) : nullptr;
      runner == runners.end() || (spec && DropUnknownFields(*spec))) {
    return absl::UnimplementedError("this worker does not know all of " + task.spec().type_url() +
                                    "; upgrade it");
  }
  KILN_RETURN_IF_ERROR((*runner)->Execute(task, inputs, context, plan, outputs));
  if (task.planning()) SplitRecordings(task.shared(), plan);
  return absl::OkStatus();
}

v1::TaskResult RunTask(const JobRunners& runners, const internal::RunTask& request, Process& process) {
  const v1::Task& task = request.task();
  v1::TaskResult result;
  result.mutable_fingerprint()->set_build(BuildId());
  result.mutable_fingerprint()->set_codecs(CodecVersions());
  const InputTree inputs = InputsOf(request);
  OutputTree outputs(request.output_folder());
  TaskContext context(process, request, result);

  absl::Status status;
  WithThreads(task.threads(),
              [&] { status = Execute(runners, task, inputs, context, *result.mutable_plan(), outputs); });
  status.Update(inputs.fault());
  if (!status.ok()) {
    result.set_outcome(v1::TaskResult::OUTCOME_FAULT);
    AddProblem({Severity::kError, context.FaultCode(status), {}, MessageOf(status)}, result);
    return result;
  }
  for (const Problem& problem : context.problems().list()) AddProblem(problem, result);
  const bool refused = context.problems().has_errors();
  result.set_outcome(refused ? v1::TaskResult::OUTCOME_REFUSED : v1::TaskResult::OUTCOME_SUCCEEDED);
  if (!refused) AddOutputs(outputs, result);
  return result;
}

// Opens the device after planning a job that draws. A failure is left for the first drawing task to report.
void GetReadyAfter(const v1::Task& task, const JobRunners& runners, Process& process) {
  const auto will_draw = [&](const auto& runner) {
    return task.planning() && runner->Draws() && runner->Handles(task);
  };
  if (std::ranges::any_of(runners, will_draw)) process.OpenDevice(task.device()).IgnoreError();
}

void DescribeDevices(internal::Machine& machine) {
  for (int index = 0; index < gl::Device::Count(); ++index) {
    const auto device = gl::Device::Open(std::to_string(index));
    if (!device.ok()) continue;
    internal::Machine::Device& described = *machine.add_devices();
    described.set_index(index);
    described.set_software((*device)->info().software);
    described.set_renderer(Printable((*device)->info().renderer));
    described.set_version(Printable((*device)->info().version));
    described.set_fault(Printable(MessageOf(DrawTestPicture(**device))));
  }
  std::stable_partition(machine.mutable_devices()->begin(), machine.mutable_devices()->end(),
                        [](const internal::Machine::Device& device) { return !device.software(); });
  if (machine.devices().empty()) machine.set_device_error(Printable(MessageOf(gl::Device::Open().status())));
}

internal::Machine Describe(const internal::DescribeMachine& request) {
  internal::Machine machine;
  DescribeDevices(machine);
  machine.set_codecs(CodecVersions());
  machine.mutable_sandbox()->set_landlock(CurrentSandbox().landlock);
  machine.mutable_sandbox()->set_seccomp(CurrentSandbox().seccomp);
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    const int64_t target = targets & -targets;
    if (target == HWY_EMU128 || target == HWY_SCALAR) continue;
    // Highway calls AVX-512 "AVX3".
    std::string name = hwy::TargetName(target);
    if (name.starts_with("AVX3")) name.replace(0, 4, "AVX-512");
    machine.add_vector_instructions(name);
  }
  if (!request.probe_encoders()) return machine;
  const absl::StatusOr<std::vector<std::string>> encoders = WorkingEncoders();
  if (encoders.ok()) machine.mutable_encoders()->Assign(encoders->begin(), encoders->end());
  if (!encoders.ok()) machine.set_codecs(CodecVersions() + "; video " + MessageOf(encoders.status()));
  return machine;
}

// Each sprite and frame frees and takes megabytes, which malloc would hand back to the kernel and fault in
// again. These are the greatest thresholds that it would reach by itself.
void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace

void HostJobs(const JobRunners& runners, std::span<char*> arguments) {
  if (fcntl(Channel::kChildDescriptor, F_GETFD) < 0) {
    fmt::print(stderr, "kiln-job is started by kiln and kiln-worker, not by hand\n");
    _exit(2);
  }
  // Past a file size limit, a write should fail like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  KeepFreedMemory();
  EnterSandbox(ModulePaths(), {arguments.begin() + 1, arguments.end()});
  Process process;
  std::mutex mutex;
  internal::ToJobProcess next;
  // Not std::binary_semaphore, which can miss a wake-up in libstdc++ 12.
  sem_t arrived;
  sem_init(&arrived, 0, 0);
  // Listens even during a task, for a cancellation or the parent's death. The parent waits for each answer
  // before it sends the next request.
  const std::jthread listener([&] {
    for (internal::ToJobProcess message; process.parent.Receive(message);) {
      process.cancelled = message.has_cancel();
      if (message.has_cancel()) continue;
      const std::lock_guard lock(mutex);
      next.Swap(&message);
      sem_post(&arrived);
    }
    _exit(0);
  });
  while (true) {
    if (sem_wait(&arrived) != 0) continue;
    internal::FromJobProcess answer;
    internal::ToJobProcess request;
    {
      const std::lock_guard lock(mutex);
      request.Swap(&next);
    }
    if (request.has_run()) {
      *answer.mutable_result() = RunTask(runners, request.run(), process);
    } else {
      process.device.reset();
      *answer.mutable_machine() = Describe(request.describe());
    }
    process.parent.Send(answer);
    GetReadyAfter(request.run().task(), runners, process);
  }
}

}  // namespace kiln
