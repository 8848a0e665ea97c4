// kilnd: the queue, its store and its local workers.
#include <fmt/core.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>

#include "base/build_info.h"
#include "service/cli/command_line.h"
#include "service/daemon/local_workers.h"
#include "service/daemon/server.h"
#include "service/process/interrupts.h"
#include "service/process/machine.h"
#include "service/store/blob_folder.h"
#include "service/store/sqlite_store.h"
#include "service/web/http_server.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kUpkeepEvery{250};

struct ServeFlags {
  std::string data = DefaultDataFolder();
  std::string listen = kDefaultAddress;
  std::string http;
  int workers = std::clamp(UsableCores() / 2, 1, 4);
  bool insecure = false;
};

struct Addresses {
  Address grpc;
  Address http;
};

absl::StatusOr<Addresses> ReadAddresses(const ServeFlags& flags) {
  KILN_ASSIGN_OR_RETURN(const Address grpc, Address::Parse(flags.listen));
  Address http{grpc.host, grpc.port == 0 ? 0 : (grpc.port + 1) % 65536};
  if (!flags.http.empty()) {
    KILN_ASSIGN_OR_RETURN(http, Address::Parse(flags.http));
  }
  if (flags.insecure || (grpc.IsLoopback() && http.IsLoopback())) return Addresses{grpc, http};
  return absl::InvalidArgumentError(
      "beyond loopback, anyone who can reach the daemon could run jobs and read results; on a network that "
      "you "
      "trust, add --insecure");
}

absl::StatusOr<Descriptor> LockDataFolder(const Path& folder) {
  KILN_RETURN_IF_ERROR(MakeFolders(folder));
  absl::StatusOr<Descriptor> lock = LockExclusively(folder / "daemon.lock");
  if (!absl::IsAlreadyExists(lock.status())) return lock;
  return absl::AlreadyExistsError(fmt::format(
      "another daemon is using {}; stop it, or choose another folder with --data", folder.string()));
}

std::vector<std::string> WorkerArguments(const ServeFlags& flags, const Address& daemon) {
  return {"--server",       daemon.FromThisMachine().Text(),
          "--cache-dir",    Path(flags.data) / "worker",
          "--threads",      std::to_string(std::max(UsableCores() / std::max(flags.workers, 1), 1)),
          "--job-memory",   std::to_string(DefaultJobMemoryBytes() / kMebibyte / std::max(flags.workers, 1)),
          "--follow-parent"};
}

// Expires leases and tends the workers until interrupted.
void KeepUp(Queue& queue, LocalWorkers& workers, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_sweep;
  absl::Status reported;
  do {
    workers.Tend();
    // While the daemon was down, asleep or unable to write, no worker could renew. That is not their fault.
    const bool was_away = last_sweep == Clock::time_point() ||
                          Clock::now() - last_sweep > Queue::kLeaseTime / 2 || !reported.ok();
    const absl::Status status = was_away ? queue.ExtendLeases() : queue.ExpireLeases();
    last_sweep = Clock::now();
    if (!status.ok() && status != reported) spdlog::error("the store is failing: {}", MessageOf(status));
    reported = status;
  } while (SleepUnlessStopped(stop, kUpkeepEvery));
}

absl::Status Serve(const ServeFlags& flags, const Addresses& addresses) {
  std::stop_source stop;
  const InterruptWatcher interrupts([&] { stop.request_stop(); });
  const Path data = flags.data;
  KILN_ASSIGN_OR_RETURN(const Descriptor lock, LockDataFolder(data));
  KILN_ASSIGN_OR_RETURN(const auto store, OpenSqliteStore(data / "kiln.db"));
  KILN_ASSIGN_OR_RETURN(const auto blobs, BlobFolder::Open(data, BlobFolder::Use::kDurable));
  Queue queue(*store, *blobs, BuildId());
  Roster roster;
  WaitingRoom waiting_room(queue.changes());
  const DaemonParts parts{queue, *blobs, roster, waiting_room, AllKinds()};
  KILN_ASSIGN_OR_RETURN(const auto grpc, GrpcServer::Start(addresses.grpc, parts));
  const auto http = HttpServer::Start(addresses.http, [&] { return queue.ListLeases().status(); });
  // Only a port that was asked for is worth refusing to start over.
  if (!http.ok() && !flags.http.empty()) return http.status();
  if (!http.ok()) spdlog::warn(MessageOf(http.status()));

  fmt::print("listening on {}\n", grpc->address().Text());
  if (http.ok()) fmt::print("health at http://{}/healthz\n", (*http)->address().Text());
  std::fflush(stdout);
  spdlog::info("Kiln {} (build {}), with its data in {}", Version(), BuildId(), flags.data);
  LocalWorkers workers(flags.workers, WorkerArguments(flags, grpc->address()));
  KeepUp(queue, workers, stop.get_token());
  spdlog::info("stopping");
  return absl::OkStatus();
}

int Main(const ServeFlags& flags) {
  const absl::StatusOr<Addresses> addresses = ReadAddresses(flags);
  absl::Status usage = addresses.status();
  usage.Update(RequireRange("--workers", flags.workers, 0, 256));
  if (!usage.ok()) return ReportError(usage, kExitUsage);
  // A reader of the log that goes away must not take the daemon with it.
  std::signal(SIGPIPE, SIG_IGN);
  spdlog::set_default_logger(spdlog::stderr_color_mt("daemon"));
  const absl::Status status = Serve(flags, *addresses);
  return status.ok() ? kExitDone : ReportError(status, kExitFailed);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  kiln::ServeFlags flags;
  const kiln::Command command{
      .name = "kiln serve",
      .summary = "Runs the daemon in the foreground, until interrupted.",
      .example = "kiln serve --data /var/lib/kiln --workers 2",
      .flags = {{"--data", "DIR", "Where jobs and files are kept (default: ~/.local/share/kiln)",
                 &flags.data},
                {"--listen", "HOST:PORT", "For gRPC. Port 0 takes a free one (default 127.0.0.1:7480)",
                 &flags.listen},
                {"--http", "HOST:PORT", "For HTTP (default: the port after gRPC's)", &flags.http},
                {"--workers", "N", "Local workers, 0 for none (default: one per two cores, up to 4)",
                 &flags.workers},
                {"--insecure", "", "Allow listening beyond loopback, with no encryption or access control",
                 &flags.insecure}},
      .run = [&] { return kiln::Main(flags); }};
  return kiln::RunCommand(command, argc, argv);
}
