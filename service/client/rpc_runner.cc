#include "service/client/rpc_runner.h"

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

// gRPC calls any stream that a proxy resets an internal error. nginx gives HTTP/2's code 0 when it has
// refused the request, and code 2 when it has lost the daemon.
absl::Status ExplainReset(const absl::Status& status) {
  const std::string message = MessageOf(status);
  if (message.ends_with("RST_STREAM with error code 2")) return absl::UnavailableError("a proxy lost it");
  if (!message.ends_with("RST_STREAM with error code 0") && !message.ends_with("with status: 413"))
    return status;
  return absl::InternalError(
      "a proxy before the daemon cut the request short, as nginx does past its limit on a body; set "
      "client_max_body_size 0 there");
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

absl::Status RpcRunner::Retry(std::chrono::seconds deadline, const Attempt& attempt) {
  steady_clock::time_point outage_start = steady_clock::now();
  std::string cause;
  for (size_t failures = 0;;) {
    grpc::ClientContext context;
    const auto now = std::chrono::system_clock::now();
    const auto end = options_.give_up_at.value_or(std::chrono::system_clock::time_point::max());
    if (now >= end) return absl::DeadlineExceededError("the time ran out");
    context.set_deadline(std::min(now + deadline, end));
    if (!options_.token.empty()) context.AddMetadata("authorization", "Bearer " + options_.token);
    const uint64_t answers_before = answers_;
    size_t daemon = current_;
    absl::Status status = ExplainReset(attempt(daemons_[daemon], context));
    // A command that is under way waits out a limit. One whose first call meets it is refused.
    if (const std::optional<milliseconds> pause = RequestedPause(status, context);
        pause && (answers_ > 0 || options_.is_patient)) {
      std::this_thread::sleep_for(*pause);
      continue;
    }
    if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) {
      NoteAnswer();
      return status;
    }
    // Move to the next daemon, unless another thread has done so already.
    current_.compare_exchange_strong(daemon, (daemon + 1) % daemons_.size());
    if (answers_ != answers_before) outage_start = steady_clock::now();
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
