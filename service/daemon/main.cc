// kilnd: the queue, its stores and its local workers.
#include <fmt/core.h>

#include <algorithm>

#include "base/build_info.h"
#include "service/daemon/health.h"
#include "service/daemon/serve_flags.h"
#include "service/daemon/server.h"
#include "service/daemon/token_command.h"
#include "service/daemon/upkeep.h"
#include "service/process/console.h"
#include "service/process/interrupts.h"
#include "service/process/log.h"
#include "service/process/machine.h"
#include "service/web/http_server.h"

namespace kiln {
namespace {

// Watches get at most a fifth of their thread's time, as each costs a query.
constexpr int kWatchesRest = 4;

std::vector<Child::Options> LocalWorkerOptions(const ServeFlags& flags, const Address& daemon,
                                               const Gate& gate) {
  std::vector<Child::Options> workers;
  workers.reserve(flags.workers);
  for (int i = 0; i < flags.workers; ++i) {
    const Path cache = flags.storage.data() / fmt::format("worker{}", i + 1);
    // The worker reports a failure.
    MakePrivateFolder(cache).IgnoreError();
    workers.push_back({SiblingProgram("kiln-worker"),
                       {"--server", daemon.Text(), "--cache-dir", cache, "--slots", "1", "--threads",
                        std::to_string(std::max(UsableCores() / flags.workers, 1)), "--job-memory",
                        std::to_string(DefaultJobMemoryBytes() / kMebibyte / flags.workers), "--log-format",
                        flags.log_format, "--follow-parent"},
                       {{"KILN_TOKEN", gate.local_secret()},
                        {"KILN_TOKEN_FILE", ""},
                        {"KILN_TLS_CA", ""},
                        {"grpc_proxy", ""}}});
  }
  return workers;
}

void Record(const Event& event, Metrics& metrics) {
  metrics.Count(event);
  // Cache hits are not logged here. There may be thousands at once, and the job's own log has them.
  if (event.type == Event::kCacheHit) return;
  const bool is_bad = event.outcome == "failed" || event.outcome == "retried";
  Log(is_bad ? LogLevel::kWarning : LogLevel::kInfo, event.text,
      {{"job", event.job_id},
       {"kind", event.kind},
       {"task", event.task},
       {"worker", event.worker},
       {"outcome", event.outcome}});
}

// Returns null if the port is taken and the user did not ask for it.
absl::StatusOr<std::unique_ptr<HttpServer>> BindHttp(const ServeFlags& flags, Certificate* tls) {
  auto http = HttpServer::Bind(flags.http, tls, flags.public_url);
  if (http.ok() || flags.needs_http()) return http;
  Log(LogLevel::kWarning, MessageOf(http.status()));
  return nullptr;
}

absl::Status CheckListener(const GrpcServer& grpc) {
  return grpc.is_accepting() ? absl::OkStatus()
                             : absl::UnavailableError("it has no descriptors for new clients");
}

// Tries each kind of request that jobs need.
absl::Status CheckBlobs(BlobStore& blobs, const StoreClaim& claim) {
  KILN_RETURN_IF_ERROR(claim());
  KILN_RETURN_IF_ERROR(blobs.WriteNote("kiln-probe", ""));
  const v1::Blob any = BlobOf("");
  return blobs.FindMissing({&any, 1}).status();
}

absl::Status Listen(const ServeFlags& flags, Certificate* tls, const DaemonParts& parts,
                    std::unique_ptr<HttpServer> http, Metrics& metrics, const std::stop_token& stop) {
  KILN_ASSIGN_OR_RETURN(const auto grpc, GrpcServer::Start(flags.grpc, tls, parts));
  Health listener;
  listener.Watch("the gRPC port", std::chrono::milliseconds(200), [&] { return CheckListener(*grpc); });
  const auto health = [&] { return listener.status().ok() ? parts.health.status() : listener.status(); };
  grpc->SetServing(health().ok());
  const std::jthread health_reporter([&](const std::stop_token& done) {
    while (SleepUnlessStopped(done, std::chrono::milliseconds(200))) grpc->SetServing(health().ok());
  });
  // The folder is swept at each start. Daemons that share their files may have none.
  const Path scratch = flags.storage.data() / "scratch";
  const Site site{.daemon = parts,
                  .scratch = IsFolder(scratch) ? scratch : TemporaryFolder(),
                  .liveness = [&] { return listener.status(); },
                  .health = health,
                  .scrape = [&] { return metrics.Scrape(parts.queue); }};
  if (http) http->Serve(site);

  Print("listening on {}\n", grpc->address().Text());
  if (http) Print("health at {}/healthz\ndashboard at {}/\n", http->LocalUrl(), http->PublicUrl());
  FlushOutput().IgnoreError();
  Log(LogLevel::kInfo,
      fmt::format("Kiln {} (build {}), with its jobs in {} and its files in {}", Version(), BuildId(),
                  flags.storage.DescribeDatabase(), flags.storage.DescribeBlobs()));
  LocalWorkers workers(LocalWorkerOptions(flags, grpc->local_address(), parts.gate));
  RunMaintenance(parts, workers, stop);
  Log(LogLevel::kInfo, "stopping");
  http.reset();
  return absl::OkStatus();
}

// A daemon that joins a running farm with the wrong --blobs would fail its jobs. One that is alone may just
// have lost its files.
absl::Status CheckBlobsAreHere(BlobLedger& ledger, Store& store, bool is_shared) {
  if (!ledger.SeemsMisplaced().value_or(false)) return absl::OkStatus();
  const std::string complaint =
      "the latest jobs' files are not in this blob store; give every daemon the same --blobs";
  WorkerRegistry registry;
  KILN_RETURN_IF_ERROR(registry.Sync(store));
  KILN_RETURN_IF_ERROR(Require(!is_shared || registry.pool()->workers.empty(), complaint));
  Log(LogLevel::kWarning, complaint);
  return absl::OkStatus();
}

// Returns InvalidArgument for wrong usage.
absl::Status Serve(const ServeFlags& flags) {
  std::stop_source stop;
  const InterruptWatcher interrupts([&] { stop.request_stop(); });
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Certificate> tls,
                        flags.tls ? Certificate::Open(*flags.tls) : nullptr);
  KILN_ASSIGN_OR_RETURN(const Descriptor lock, flags.storage.Lock());
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, flags.storage.OpenStore());
  Gate gate(*store, flags.limits);
  KILN_RETURN_IF_ERROR(gate.Open());
  KILN_RETURN_IF_ERROR(Require(!flags.is_public() || gate.has_tokens() || flags.insecure,
                               "with an address or a --public-url beyond loopback, the daemon needs tokens; "
                               "run `kiln token create NAME --role admin` with the "
                               "same --data or --database, or on a network that you trust, add --insecure"));
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<BlobStore> content, flags.storage.OpenBlobs(stop.get_token()));
  BlobLedger ledger(*store, *content, flags.retention);
  KILN_RETURN_IF_ERROR(CheckBlobsAreHere(ledger, *store, flags.storage.is_shared()));
  KILN_ASSIGN_OR_RETURN(const StoreClaim claim, flags.storage.ClaimOn(*content, *store));
  KILN_RETURN_IF_ERROR(claim());
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<HttpServer> http, BindHttp(flags, tls.get()));
  Metrics metrics;
  const std::unique_ptr<ResultStore> results = NewDatabaseResultStore(*content);
  Queue queue(*store, *results,
              {.build = BuildId(),
               .job_url_start = http ? http->PublicUrl() + "/jobs/" : "",
               .max_unfinished_per_owner = flags.max_queued,
               .on_event = [&](const Event& event) { Record(event, metrics); }});
  LongPollQueue<Poll> watches(queue.job_changes(), kWatchesRest, PollEach);
  const std::jthread collector(
      [&](const std::stop_token& token) { RunCollector(ledger, claim, flags.retention, metrics, token); });
  Health health;
  health.Watch("the database", std::chrono::milliseconds(500), [&] { return store->Check(); });
  health.Watch("the file store", std::chrono::seconds(10), [&] { return CheckBlobs(*content, claim); });
  PartialUploads partials;
  return Listen(flags, tls.get(), {queue, *store, ledger, partials, gate, watches, health, AllKinds()},
                std::move(http), metrics, stop.get_token());
}

int Main(ServeFlags& flags) {
  RaiseDescriptorLimit();
  absl::Status status = flags.Check();
  if (status.ok()) status = StartLog("daemon", flags.log_format);
  if (status.ok()) status = Serve(flags);
  if (status.ok()) return kExitDone;
  LogFatalError(status);
  return absl::IsInvalidArgument(status) ? kExitUsage : kExitFailed;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "token")
    return kiln::RunCommand(kiln::TokenCommand(), argc - 1, argv + 1);
  kiln::ServeFlags flags;
  const kiln::Command command{.name = "kiln serve",
                              .summary = "Runs the daemon in the foreground, until interrupted.",
                              .example = "kiln serve --data /var/lib/kiln --workers 2",
                              .flags = flags.Flags(),
                              .run = [&] { return kiln::Main(flags); }};
  return kiln::RunCommand(command, argc, argv);
}
