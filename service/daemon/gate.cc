#include "service/daemon/gate.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "service/daemon/ticket.h"
#include "service/messages.h"
#include "service/store/tokens.h"

namespace kiln {

using std::chrono::steady_clock;

Gate::Gate(Store& store, CallLimits limits) : store_(store), limits_(limits), local_secret_(NewSecret()) {}

absl::Status Gate::Open() {
  KILN_RETURN_IF_ERROR(
      store_.Run([&](Transaction& store) { ticket_secret_ = store.Setting("ticket_secret", NewSecret()); }));
  return Refresh();
}

absl::Status Gate::Refresh() {
  const Time started = steady_clock::now();
  KILN_ASSIGN_OR_RETURN(auto tokens, store_.Run(&Transaction::ListTokens));
  const std::lock_guard lock(mutex_);
  if (started < read_at_) return absl::OkStatus();
  has_tokens_ = has_tokens_ || !tokens.empty();
  tokens_ = std::move(tokens);
  read_at_ = started;
  std::erase_if(busy_until_, [&](const auto& caller) { return caller.second < started; });
  return absl::OkStatus();
}

absl::Status Gate::RefreshIfOld() {
  if (const std::lock_guard lock(mutex_); steady_clock::now() - read_at_ < kTokensCachedFor)
    return absl::OkStatus();
  // The store's own message may name the database, and this caller may be anyone.
  return Refresh().ok() ? absl::OkStatus() : absl::UnavailableError("it cannot reach its database");
}

std::string Gate::TicketFor(const Caller& caller, const std::string& job_id) {
  // The expiry is rounded to the hour, so that a reloaded page finds its files in the browser's cache.
  const auto expiry = std::chrono::floor<std::chrono::hours>(std::chrono::system_clock::now()) + kTicketLife;
  return Ticket::Issue(job_id, expiry, caller.digest, ticket_secret_).Text();
}

absl::StatusOr<std::string> Gate::AdmitTicket(const std::string& text) {
  KILN_RETURN_IF_ERROR(RefreshIfOld());
  const Ticket ticket = Ticket::Parse(text);
  if (!has_tokens_) return ticket.job_id;
  const std::lock_guard lock(mutex_);
  for (const auto& [digest, token] : tokens_) {
    const bool may_read = token.revoked_unix_ms() == 0 && token.role() != v1::ROLE_WORKER;
    if (may_read && ticket.IsValid(std::chrono::system_clock::now(), digest, ticket_secret_))
      return ticket.job_id;
  }
  return absl::UnauthenticatedError("this link has lapsed; open the job's page for a new one");
}

absl::StatusOr<Caller> Gate::Identify(std::string_view authorization) {
  const std::lock_guard lock(mutex_);
  constexpr std::string_view kScheme = "bearer ";
  const bool is_given = AsciiLower(authorization.substr(0, kScheme.size())) == kScheme;
  // Digests are compared, so the time taken says nothing of a secret.
  const std::string digest = is_given ? DigestOf(authorization.substr(kScheme.size())) : "";
  Caller caller;
  if (const auto found = tokens_.find(digest); found != tokens_.end()) {
    if (found->second.revoked_unix_ms() != 0)
      return absl::UnauthenticatedError("this token was revoked; ask for a new one");
    caller = {found->second.name(), found->second.role(), digest};
  } else if (is_given && digest == DigestOf(local_secret_)) {
    caller = {"local workers", v1::ROLE_WORKER};
  } else if (has_tokens_) {
    return absl::UnauthenticatedError(
        is_given ? "the daemon does not know this token; check KILN_TOKEN or --token-file"
                 : "the daemon needs a token; set KILN_TOKEN, or give --token-file");
  }
  return caller;
}

absl::StatusOr<Caller> Gate::Admit(std::string_view authorization, v1::Role role) {
  KILN_RETURN_IF_ERROR(RefreshIfOld());
  KILN_ASSIGN_OR_RETURN(Caller caller, Identify(authorization));
  if (role == v1::ROLE_UNSPECIFIED || caller.role == role || caller.role == v1::ROLE_ADMIN) return caller;
  return absl::PermissionDeniedError(
      fmt::format("this needs the role {}, and the token \"{}\" has the role {}", NameOf(role), caller.name,
                  NameOf(caller.role)));
}

absl::StatusOr<Caller> Gate::AdmitAtRate(std::string_view authorization, v1::Role role,
                                         const std::string& host) {
  KILN_ASSIGN_OR_RETURN(Caller caller, Admit(authorization, role));
  if (role == v1::ROLE_WORKER || caller.role == v1::ROLE_WORKER) return caller;
  const auto wait = Throttle(caller.name.empty() ? host : caller.name);
  if (!wait) return caller;
  return TryAgainIn(
      wait->count(),
      fmt::format("over {} a second, which is the daemon's --max-rate; slow down, and try again",
                  CountOf(limits_.requests_per_second, "request")));
}

absl::Status Gate::CheckUploadSize(const Caller& caller, std::string_view name, uint64_t bytes) const {
  if (bytes <= limits_.upload_bytes || caller.role == v1::ROLE_WORKER) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("{} is {}, and the daemon's --max-upload is {}; make it smaller, or raise that",
                  Printable(name), ByteSize(bytes), ByteSize(limits_.upload_bytes)));
}

std::optional<std::chrono::milliseconds> Gate::Throttle(const std::string& caller) {
  constexpr std::chrono::nanoseconds kSecond = std::chrono::seconds(1);
  const std::lock_guard lock(mutex_);
  const Time now = steady_clock::now();
  Time& busy_until = busy_until_[caller];
  const Time with_this = std::max(busy_until, now) + kSecond / limits_.requests_per_second;
  if (with_this > now + kSecond)
    return std::chrono::ceil<std::chrono::milliseconds>(with_this - now - kSecond);
  busy_until = with_this;
  return std::nullopt;
}

}  // namespace kiln
