#include "service/daemon/gate.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "service/messages.h"
#include "service/store/tokens.h"

namespace kiln {

using std::chrono::steady_clock;

Gate::Gate(Store& store, CallLimits limits) : store_(store), limits_(limits), local_secret_(NewSecret()) {}

absl::Status Gate::Refresh() {
  const Time started = steady_clock::now();
  KILN_ASSIGN_OR_RETURN(auto tokens, LoadTokens(store_));
  const std::lock_guard lock(mutex_);
  if (started < read_at_) return absl::OkStatus();
  has_tokens_ = has_tokens_ || !tokens.empty();
  tokens_ = std::move(tokens);
  read_at_ = started;
  std::erase_if(busy_until_, [&](const auto& caller) { return caller.second < started; });
  return absl::OkStatus();
}

absl::StatusOr<Caller> Gate::Admit(std::string_view authorization, v1::Role role) {
  std::unique_lock lock(mutex_);
  if (steady_clock::now() - read_at_ >= kTokensCachedFor) {
    lock.unlock();
    // Its own message may name the database, and this caller may be anyone.
    if (!Refresh().ok()) return absl::UnavailableError("it cannot reach its database");
    lock.lock();
  }
  constexpr std::string_view kScheme = "bearer ";
  const bool is_given = AsciiLower(authorization.substr(0, kScheme.size())) == kScheme;
  // Digests are compared, so the time taken says nothing of a secret.
  const std::string digest = is_given ? DigestOf(authorization.substr(kScheme.size())) : "";
  Caller caller;
  if (const auto found = tokens_.find(digest); found != tokens_.end()) {
    if (found->second.revoked_unix_ms() != 0)
      return absl::UnauthenticatedError("this token was revoked; ask for a new one");
    caller = {found->second.name(), found->second.role()};
  } else if (is_given && digest == DigestOf(local_secret_)) {
    caller = {"local workers", v1::ROLE_WORKER};
  } else if (has_tokens_) {
    return absl::UnauthenticatedError(
        is_given ? "the daemon does not know this token; check KILN_TOKEN or --token-file"
                 : "the daemon needs a token; set KILN_TOKEN, or give --token-file");
  }
  if (role == v1::ROLE_UNSPECIFIED || caller.role == role || caller.role == v1::ROLE_ADMIN) return caller;
  return absl::PermissionDeniedError(
      fmt::format("this needs the role {}, and the token \"{}\" has the role {}", NameOf(role), caller.name,
                  NameOf(caller.role)));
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
