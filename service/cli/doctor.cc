// `kiln doctor`: what this machine can do, and whether a daemon answers.
#include <fmt/core.h>

#include "base/build_info.h"
#include "base/text.h"
#include "formats/document/json_writer.h"
#include "service/cli/commands.h"
#include "service/cli/daemon_flags.h"
#include "service/cli/table.h"
#include "service/client/connection.h"
#include "service/messages.h"
#include "service/process/console.h"
#include "service/worker/job_process.h"

namespace kiln {
namespace {

using Names = google::protobuf::RepeatedPtrField<std::string>;

struct Diagnosis {
  internal::Machine machine;
  std::string address;
  absl::StatusOr<v1::Server> server;
  int workers = 0;
  std::string fault;
};

Diagnosis Diagnose(const ConnectionOptions& options) {
  Diagnosis diagnosis;
  const absl::StatusOr<internal::Machine> machine = JobProcess({}).DescribeMachine(/*probe_encoders=*/true);
  if (machine.ok()) {
    diagnosis.machine = *machine;
  } else {
    diagnosis.machine.set_device_error(MessageOf(machine.status()));
  }
  Connection daemon(options, /*patience=*/{});
  diagnosis.server = daemon.GetServer();
  diagnosis.address = daemon.address();
  if (diagnosis.server.ok()) {
    diagnosis.workers = daemon.ListWorkers().value_or(v1::ListWorkersResponse()).workers_size();
    diagnosis.fault = Printable(diagnosis.server->fault());
  }
  return diagnosis;
}

std::string ListOrNone(const Names& names) {
  return names.empty() ? "none" : JoinNames(std::vector<std::string>(names.begin(), names.end()));
}

std::string DescribeDaemon(const Diagnosis& diagnosis) {
  if (!diagnosis.server.ok()) return "not reachable: " + MessageOf(diagnosis.server.status());
  return fmt::format("reachable at {}: version {} (build {}), {}{}", diagnosis.address,
                     diagnosis.server->version(), diagnosis.server->build(),
                     CountOf(diagnosis.workers, "worker"),
                     diagnosis.fault.empty() ? "" : ", but " + diagnosis.fault);
}

void PrintText(const Diagnosis& diagnosis) {
  const internal::Machine& machine = diagnosis.machine;
  std::vector<std::vector<std::string>> rows = {{"kiln", fmt::format("{} (build {})", Version(), BuildId())}};
  if (machine.devices().empty()) rows.push_back({"renderer", "none: " + machine.device_error()});
  for (const internal::Machine::Device& device : machine.devices()) {
    rows.push_back({"renderer", fmt::format("{} (device {}, {})", device.renderer(), device.index(),
                                            device.software() ? "software" : "gpu")});
    rows.push_back({"OpenGL", device.version()});
    rows.push_back({"test picture", device.fault().empty() ? "right" : device.fault()});
  }
  if (machine.has_sandbox()) rows.push_back({"sandbox", DescribeSandbox(machine.sandbox())});
  rows.push_back({"codecs", machine.codecs()});
  rows.push_back({"encoders", ListOrNone(machine.encoders())});
  rows.push_back({"vector instructions", ListOrNone(machine.vector_instructions())});
  rows.push_back({"cores", std::to_string(UsableCores())});
  rows.push_back({"daemon", DescribeDaemon(diagnosis)});
  PrintTable(rows);
}

void PrintJson(const Diagnosis& diagnosis) {
  JsonValue devices = JsonValue::Array();
  for (const internal::Machine::Device& device : diagnosis.machine.devices()) {
    devices.Append(JsonValue::Object({{"index", device.index()},
                                      {"software", device.software()},
                                      {"renderer", device.renderer()},
                                      {"gl_version", device.version()},
                                      {"fault", device.fault()}}));
  }
  const JsonValue all = JsonValue::Object(
      {{"version", Version()},
       {"build", BuildId()},
       {"devices", std::move(devices)},
       {"device_error", diagnosis.machine.device_error()},
       {"sandbox", diagnosis.machine.has_sandbox() ? DescribeSandbox(diagnosis.machine.sandbox()) : ""},
       {"codecs", diagnosis.machine.codecs()},
       {"encoders", JsonValue::ArrayOf(diagnosis.machine.encoders())},
       {"vector_instructions", JsonValue::ArrayOf(diagnosis.machine.vector_instructions())},
       {"cores", UsableCores()},
       {"daemon", JsonValue::Object({{"address", diagnosis.address},
                                     {"reachable", diagnosis.server.ok()},
                                     {"workers", diagnosis.workers},
                                     {"fault", diagnosis.fault}})}});
  Print("{}", all.Text());
}

}  // namespace

Command DoctorCommand() {
  const auto daemon = std::make_shared<DaemonFlags>();
  const auto as_json = std::make_shared<bool>(false);
  std::vector<Flag> flags = {{"--json", "", "Print the result as JSON", as_json.get()}};
  daemon->AddTo(flags, "A daemon that must answer (default: $KILN_SERVER)");
  return {.name = "doctor",
          .summary = "Show this machine's renderers and encoders, and whether a daemon answers",
          .example = "kiln doctor --server 127.0.0.1:7480",
          .flags = flags,
          .run = [daemon, as_json]() -> int {
            if (const absl::Status usage = daemon->Check(); !usage.ok())
              return ReportError(usage, kExitUsage);
            const Diagnosis diagnosis = Diagnose(daemon->options());
            *as_json ? PrintJson(diagnosis) : PrintText(diagnosis);
            // A daemon is optional unless one was named.
            const auto& devices = diagnosis.machine.devices();
            const bool healthy = !devices.empty() && devices[0].fault().empty() &&
                                 (!daemon->is_named() || (diagnosis.server.ok() && diagnosis.fault.empty()));
            return healthy ? kExitDone : kExitFailed;
          }};
}

}  // namespace kiln
