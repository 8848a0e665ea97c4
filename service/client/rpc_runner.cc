#include "service/client/rpc_runner.h"

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>

#include <charconv>
#include <thread>

#include "service/messages.h"
#include "service/process/address.h"
#include "service/process/machine.h"

namespace kiln {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;
using std::chrono::system_clock;

constexpr std::chrono::seconds kFirstContact{2};
constexpr milliseconds kRetryPause{100};

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, const ConnectionOptions& options) {
  grpc::ChannelArguments arguments;
  // Left to itself, gRPC would also follow http_proxy, which is meant for the web, and even to 127.0.0.1.
  const bool is_proxied = !EnvironmentValue("grpc_proxy").empty() && !NamesThisMachine(address);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, is_proxied ? 1 : 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // Despite its name, this is how long a connection may take to open.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 3000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return grpc::CreateCustomChannel(
      address,
      options.uses_tls ? grpc::SslCredentials({options.trusted_pem}) : grpc::InsecureChannelCredentials(),
      arguments);
}

bool IsRefusedConnection(const std::string& cause) {
  return cause.find("Connection refused") != std::string::npos;
}

// Returns how long the daemon asked us to wait, if a limit refused the call.
std::optional<milliseconds> RequestedPause(const absl::Status& status, const grpc::ClientContext& context) {
  if (!absl::IsResourceExhausted(status)) return std::nullopt;
  const auto entry = context.GetServerTrailingMetadata().find(kRetryAfterKey);
  if (entry == context.GetServerTrailingMetadata().end()) return std::nullopt;
  uint16_t pause = 0;
  std::from_chars(entry->second.begin(), entry->second.end(), pause);
  return milliseconds(pause);
}

}  // namespace

RpcRunner::RpcRunner(ConnectionOptions options, std::chrono::seconds patience)
    : options_(std::move(options)), patience_(patience) {
  // gRPC would print each failed handshake, and we report the cause ourselves.
  gpr_set_log_function([](gpr_log_func_args*) {});
  for (const std::string& address : options_.addresses) {
    const std::shared_ptr<grpc::ChannelInterface> channel = OpenChannel(address, options_);
    daemons_.emplace_back(channel, channel, channel, channel);
  }
}

// Makes one attempt, and repeats it only for as long as a limit of the daemon's puts it off.
absl::Status RpcRunner::Try(size_t daemon, std::chrono::seconds deadline, const Attempt& attempt) {
  while (true) {
    grpc::ClientContext context;
    context.set_deadline(std::min(system_clock::now() + deadline,
                                  options_.give_up_at.value_or(system_clock::time_point::max())));
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    absl::Status status = attempt(daemons_[daemon], context);
    // A command that is under way waits out a limit. One whose first call meets it is refused.
    const std::optional<milliseconds> pause = RequestedPause(status, context);
    if (!pause || (answers_ == 0 && !options_.is_patient)) return status;
    std::this_thread::sleep_for(*pause);
  }
}

// gRPC calls any stream that a proxy resets an internal error. nginx resets one if it has lost the daemon,
// and also if the request is past its limit, which shows in that small requests still get through.
absl::Status RpcRunner::ExplainReset(const absl::Status& status, size_t daemon, int& refusals) {
  constexpr int kMostRefusals = 3;
  if (!absl::IsInternal(status) || !absl::StrContains(status.message(), "RST_STREAM")) return status;
  const absl::Status probe = Try(daemon, kFirstContact, [](Stubs& stubs, grpc::ClientContext& context) {
    v1::FindMissingBlobsResponse response;
    return FromGrpc(std::get<v1::Blobs::Stub>(stubs).FindMissingBlobs(&context, {}, &response));
  });
  refusals = probe.ok() ? refusals + 1 : 0;
  if (refusals < kMostRefusals) return absl::UnavailableError("a proxy broke the call off");
  return absl::InternalError(
      "a proxy before the daemon keeps cutting a request short, as nginx does past its limit on a body; set "
      "client_max_body_size 0 there");
}

absl::Status RpcRunner::Retry(std::chrono::seconds deadline, const Attempt& attempt,
                              const uint64_t& progress) {
  steady_clock::time_point outage_start = steady_clock::now();
  std::string cause;
  int refusals = 0;
  for (size_t failures = 0;;) {
    if (options_.give_up_at && system_clock::now() >= *options_.give_up_at)
      return absl::DeadlineExceededError("the time ran out");
    const uint64_t answers_before = answers_;
    const uint64_t progress_before = progress;
    size_t daemon = current_;
    absl::Status status = Try(daemon, deadline, attempt);
    if (progress != progress_before) refusals = 0;
    status = ExplainReset(status, daemon, refusals);
    if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) {
      NoteAnswer();
      return status;
    }
    if (progress != progress_before) NoteAnswer();
    if (answers_ != answers_before) outage_start = steady_clock::now();
    if (progress != progress_before || refusals > 0) continue;
    // Move to the next daemon, unless another thread has done so already.
    current_.compare_exchange_strong(daemon, (daemon + 1) % daemons_.size());
    // An error from a running daemon says more than a refused connection, so it is the one that is kept.
    if (failures % daemons_.size() == 0 || !IsRefusedConnection(MessageOf(status))) cause = MessageOf(status);
    if (++failures % daemons_.size() != 0) continue;
    if (!options_.give_up_at &&
        steady_clock::now() - outage_start >= (answers_ > 0 ? patience_ : std::min(patience_, kFirstContact)))
      return Unreachable(cause);
    std::this_thread::sleep_for(kRetryPause);
  }
}

absl::Status RpcRunner::Unreachable(const std::string& cause) const {
  const std::string addresses = JoinNames(options_.addresses);
  const auto says = [&](const char* words) { return cause.find(words) != std::string::npos; };
  if (IsRefusedConnection(cause)) {
    return absl::UnavailableError(
        fmt::format("no daemon is listening at {}; start one with `kiln serve`", addresses));
  }
  const char* hint = "";
  if (options_.uses_tls && (says("andshake") || says("certificate"))) {
    hint =
        "; check that it serves TLS, that --tls-ca signed its certificate, and that this has the host's name";
  } else if (!options_.uses_tls && says("failed to connect") &&
             (says("Socket closed") || says("reset by peer"))) {
    hint = "; if it serves TLS, give --tls-ca, or put tls:// before the address";
  }
  return absl::UnavailableError(fmt::format("the daemon at {} is unavailable: {}{}", addresses, cause, hint));
}

}  // namespace kiln
