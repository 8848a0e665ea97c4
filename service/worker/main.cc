// kiln-worker: joins a daemon, and runs its tasks in job processes.
#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "base/build_info.h"
#include "base/digest.h"
#include "service/cli/command_line.h"
#include "service/messages.h"
#include "service/process/interrupts.h"
#include "service/process/log.h"
#include "service/worker/remote_source.h"
#include "service/worker/slot.h"
#include "service/worker/worker_flags.h"

namespace kiln {
namespace {

using std::chrono::seconds;

// A worker pinned to a device offers no other. Each name goes to the first device that has it, as tasks do.
void OfferDevices(const internal::Machine& machine, const std::string& pinned, v1::Worker& worker) {
  std::set<std::string> taken;
  for (const internal::Machine::Device& device : machine.devices()) {
    const std::set<std::string> names = {"", device.software() ? "software" : "gpu",
                                         std::to_string(device.index())};
    if (!names.contains(pinned)) continue;
    if (!device.fault().empty()) {
      Log(LogLevel::kWarning,
          fmt::format("device {} ({}) is not used: {}", device.index(), device.renderer(), device.fault()));
    }
    for (const std::string& name : names) {
      if (!taken.insert(name).second || !device.fault().empty()) continue;
      if (name.empty()) worker.set_renderer(device.renderer());
      worker.add_devices(name);
      (*worker.mutable_renderers())[name] = RendererWithDriver(device.renderer(), device.version());
    }
  }
}

absl::StatusOr<v1::Worker> DescribeWorker(const WorkerFlags& flags, JobProcess& process) {
  KILN_ASSIGN_OR_RETURN(const internal::Machine machine, process.DescribeMachine(/*probe_encoders=*/false));
  if (machine.devices().empty()) return absl::FailedPreconditionError(machine.device_error());
  v1::Worker worker;
  OfferDevices(machine, flags.device, worker);
  if (worker.renderer().empty()) {
    return absl::FailedPreconditionError(flags.device.empty()
                                             ? "its first device does not draw; choose another with "
                                               "--device, from those that `kiln doctor` lists"
                                             : "no device that draws suits --device " + flags.device +
                                                   "; `kiln doctor` lists them");
  }
  worker.set_id(RandomHex(12));
  worker.set_name(fmt::format("{}:{}", flags.name, getpid()));
  worker.set_build(BuildId());
  *worker.mutable_sandbox() = machine.sandbox();
  worker.set_slots(*flags.slots);
  worker.mutable_tags()->Assign(flags.tags.begin(), flags.tags.end());
  worker.set_memory_bytes(flags.ProcessOptions().memory_bytes);
  return worker;
}

// Shuts the worker down after an interruption or an idle spell, and keeps the health file fresh.
void Supervise(const WorkerFlags& flags, const RemoteSource& source, Shutdown& shutdown,
               const std::stop_token& interrupted, const std::stop_token& done) {
  std::optional<RemoteSource::Clock::time_point> deadline;
  for (int tick = 0; SleepUnlessStopped(done, std::chrono::milliseconds(100)); ++tick) {
    const auto now = RemoteSource::Clock::now();
    if (!deadline && interrupted.stop_requested()) deadline = now + seconds(flags.grace_seconds);
    if (deadline && now >= *deadline) shutdown.Stop("it was interrupted");
    if (flags.idle_exit_seconds &&
        source.IdleTime() >= std::chrono::duration<double>(*flags.idle_exit_seconds))
      shutdown.Drain("it has been idle");
    if (!flags.health_file.empty() && tick % 50 == 0 && source.SilentTime() < seconds(120))
      WriteFile(flags.health_file, "").IgnoreError();
  }
}

absl::Status Work(const WorkerFlags& flags) {
  Shutdown shutdown;
  std::stop_source interrupted;
  // Signals are handled from the start, since a process alone in its container ignores unhandled ones.
  const InterruptWatcher interrupts([&] {
    interrupted.request_stop();
    flags.grace_seconds > 0 ? shutdown.Drain("it was interrupted") : shutdown.Stop("it was interrupted");
  });
  if (Holds(DefaultCacheFolder(), flags.cache_folder))
    KILN_RETURN_IF_ERROR(MakePrivateFolder(DefaultCacheFolder()));
  KILN_ASSIGN_OR_RETURN(const auto cache, BlobFolder::Open(flags.cache_folder, BlobFolder::Use::kCache));
  JobProcessOptions process_options = flags.ProcessOptions();
  process_options.scratch_root = cache->scratch();
  std::vector<JobProcess> processes;
  while (std::ssize(processes) < *flags.slots) processes.emplace_back(process_options);
  KILN_ASSIGN_OR_RETURN(const v1::Worker worker, DescribeWorker(flags, processes.front()));
  if (!flags.health_file.empty()) KILN_RETURN_IF_ERROR(WriteFile(flags.health_file, ""));
  ConnectionOptions options = flags.daemon.options();
  Log(LogLevel::kInfo,
      fmt::format("working for {} with {} of {} on {}", JoinNames(options.addresses),
                  CountOf(worker.slots(), "slot"), ByteSize(worker.memory_bytes()), worker.renderer()),
      {{"worker", worker.name()}});
  // Shuffling spreads the workers over the daemons.
  std::ranges::shuffle(options.addresses, std::random_device());
  Connection daemon(std::move(options), /*patience=*/{});
  RemoteSource source(daemon, *cache, flags.cache_mib * kMebibyte, seconds(flags.store_patience_seconds),
                      worker, shutdown);

  const std::jthread supervisor([&](const std::stop_token& done) {
    Supervise(flags, source, shutdown, interrupted.get_token(), done);
  });
  std::vector<std::jthread> slots;
  slots.reserve(processes.size());
  for (JobProcess& process : processes)
    slots.emplace_back([&] { RunSlot(source, process, shutdown.stopping()); });
  slots.clear();
  // A daemon's local worker does not exit when drained, as the daemon would only start another in its place.
  while (flags.follow_parent && shutdown.failure().ok() &&
         SleepUnlessStopped(interrupted.get_token(), seconds(60))) {
  }
  KILN_RETURN_IF_ERROR(shutdown.failure());
  // Never having joined is an error, or Slurm would take a wrong address for an empty queue.
  return interrupted.stop_requested() || source.has_joined()
             ? absl::OkStatus()
             : absl::UnavailableError("it never reached a daemon");
}

int Main(WorkerFlags& flags) {
  absl::Status usage = flags.Check();
  if (usage.ok()) usage = StartLog("worker", flags.log_format);
  if (!usage.ok()) return ReportError(usage, kExitUsage);
  if (flags.follow_parent) prctl(PR_SET_PDEATHSIG, SIGTERM);
  RaiseDescriptorLimit();
  const absl::Status status = Work(flags);
  if (!status.ok()) LogFatalError(status);
  return status.ok() ? kExitDone : kExitFailed;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  kiln::WorkerFlags flags;
  const kiln::Command command{.name = "kiln worker",
                              .summary = "Joins a daemon and runs its tasks, until interrupted or drained.",
                              .example = "kiln worker --server 127.0.0.1:7480 --slots 2",
                              .flags = flags.Flags(),
                              .run = [&] { return kiln::Main(flags); }};
  return kiln::RunCommand(command, argc, argv);
}
