// kiln-worker: joins a daemon, and runs its tasks in job processes.
#include <fmt/core.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <thread>

#include "base/build_info.h"
#include "base/digest.h"
#include "base/text.h"
#include "service/cli/command_line.h"
#include "service/process/interrupts.h"
#include "service/process/machine.h"
#include "service/queue/validation.h"
#include "service/worker/remote_source.h"
#include "service/worker/slot.h"

namespace kiln {
namespace {

struct WorkerFlags {
  std::string server = EnvironmentValue("KILN_SERVER");
  std::string cache_folder = DefaultCacheFolder() / "worker";
  std::string device;
  int slots = 1;
  int threads = UsableCores();
  int job_memory_mib = 0;
  int stall_seconds = 60;
  bool follow_parent = false;
};

absl::Status CheckFlags(const WorkerFlags& flags) {
  KILN_RETURN_IF_ERROR(RequireRange("--slots", flags.slots, 1, 256));
  KILN_RETURN_IF_ERROR(RequireRange("--threads", flags.threads, 1, 1024));
  KILN_RETURN_IF_ERROR(RequireRange("--job-memory", flags.job_memory_mib, 0, INT32_MAX));
  KILN_RETURN_IF_ERROR(RequireRange("--stall-seconds", flags.stall_seconds, 1, INT32_MAX));
  KILN_RETURN_IF_ERROR(CheckServer(flags.server));
  return ValidateDevice(flags.device);
}

JobProcessOptions ProcessOptions(const WorkerFlags& flags) {
  JobProcessOptions options{.device = flags.device,
                            .threads = std::max(flags.threads / flags.slots, 1),
                            .stall_time = std::chrono::seconds(flags.stall_seconds)};
  options.memory_bytes =
      flags.job_memory_mib > 0 ? flags.job_memory_mib * kMebibyte : options.memory_bytes / flags.slots;
  return options;
}

// A worker pinned to a device offers no other.
absl::StatusOr<v1::Worker> DescribeWorker(const WorkerFlags& flags, JobProcess& process) {
  KILN_ASSIGN_OR_RETURN(const internal::Machine machine, process.DescribeMachine(/*probe_encoders=*/false));
  if (machine.devices().empty()) return absl::FailedPreconditionError(machine.device_error());
  v1::Worker worker;
  std::set<std::string> devices;
  for (const internal::Machine::Device& device : machine.devices()) {
    const std::set<std::string> names = {"", device.software() ? "software" : "gpu",
                                         std::to_string(device.index())};
    if (!names.contains(flags.device)) continue;
    if (devices.empty()) worker.set_renderer(device.renderer());
    devices.insert(names.begin(), names.end());
  }
  if (devices.empty()) {
    return absl::FailedPreconditionError("no device suits --device " + flags.device +
                                         "; `kiln doctor` lists them");
  }
  worker.mutable_devices()->Assign(devices.begin(), devices.end());
  worker.set_id(RandomHex(12));
  worker.set_name(fmt::format("{}:{}", HostName(), getpid()));
  worker.set_build(BuildId());
  worker.set_slots(flags.slots);
  return worker;
}

absl::Status Work(const WorkerFlags& flags) {
  KILN_ASSIGN_OR_RETURN(const auto cache, BlobFolder::Open(flags.cache_folder, BlobFolder::Use::kCache));
  std::vector<JobProcess> processes;
  while (std::ssize(processes) < flags.slots) processes.emplace_back(ProcessOptions(flags));
  KILN_ASSIGN_OR_RETURN(const v1::Worker worker, DescribeWorker(flags, processes.front()));
  Connection daemon(flags.server.empty() ? kDefaultAddress : flags.server, /*patience=*/{});
  RemoteSource source(daemon, *cache, worker);
  spdlog::info("working for {} with {} on {}", daemon.address(), CountOf(flags.slots, "slot"),
               worker.renderer());

  std::stop_source stop;
  const InterruptWatcher interrupts([&] {
    stop.request_stop();
    daemon.StopWaiting();
  });
  std::vector<std::jthread> slots;
  slots.reserve(processes.size());
  for (JobProcess& process : processes) {
    slots.emplace_back([&] { RunSlot(source, process, stop.get_token()); });
  }
  return absl::OkStatus();
}

int Main(const WorkerFlags& flags) {
  if (const absl::Status usage = CheckFlags(flags); !usage.ok()) return ReportError(usage, kExitUsage);
  if (flags.follow_parent) prctl(PR_SET_PDEATHSIG, SIGTERM);
  spdlog::set_default_logger(spdlog::stderr_color_mt("worker"));
  const absl::Status status = Work(flags);
  return status.ok() ? kExitDone : ReportError(status, kExitFailed);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  kiln::WorkerFlags flags;
  const kiln::Command command{
      .name = "kiln worker",
      .summary = "Joins a daemon and runs its tasks, until interrupted.",
      .example = "kiln worker --server 127.0.0.1:7480 --slots 2",
      .flags =
          {{"--server", "HOST:PORT", "The daemon (default: $KILN_SERVER, or 127.0.0.1:7480)", &flags.server},
           {"--slots", "N", "Tasks to run at once (default 1)", &flags.slots},
           {"--threads", "N", "Threads, shared among the slots (default: one per core)", &flags.threads},
           {"--device", "software|gpu|N", "Use only this device (default: any, a GPU first)", &flags.device},
           {"--cache-dir", "DIR", "Where to keep inputs and scratch files", &flags.cache_folder},
           {"--job-memory", "MIB", "Resident memory for each slot (default: a share of 3/4 of the machine's)",
            &flags.job_memory_mib},
           {"--stall-seconds", "S", "Retry a task that makes no progress for this long (default 60)",
            &flags.stall_seconds},
           {"--follow-parent", "", "Stop when the process that started this one ends", &flags.follow_parent}},
      .run = [&] { return kiln::Main(flags); }};
  return kiln::RunCommand(command, argc, argv);
}
