#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "formats/limits.h"
#include "service/store/store.h"

namespace kiln {

// What one caller may ask of a daemon.
struct CallLimits {
  uint64_t upload_bytes = limits::kBlobBytes;
  int files = limits::kFilesPerTree;
  // This is also how many may come in one burst.
  int requests_per_second = 1000;
};

struct Caller {
  // The name of its token. It is empty on a daemon that has no tokens, where everyone is an admin.
  std::string name;
  v1::Role role = v1::ROLE_ADMIN;
  // The digest of its token's secret.
  std::string digest;
};

// Decides who may make which calls, and how often. Safe to call from any thread.
class Gate : NonCopyable {
 public:
  static constexpr std::chrono::hours kTicketLife{12};

  Gate(Store& store, CallLimits limits);

  const CallLimits& limits() const { return limits_; }
  // Returns a worker's token that only this process knows, for its local workers.
  const std::string& local_secret() const { return local_secret_; }

  // Identifies the caller from the value of its `authorization` header, and checks that it has `role`. An
  // admin has every role, and ROLE_UNSPECIFIED accepts any. Fails with Unauthenticated or PermissionDenied.
  absl::StatusOr<Caller> Admit(std::string_view authorization, v1::Role role);
  // Returns whether Admit would know the caller, by the tokens as last read. It never waits for the store.
  bool Recognises(std::string_view authorization) { return Identify(authorization).ok(); }
  // Issues a ticket, which lets a URL read one job's files. A URL can carry no header, and must not carry a
  // token. Every daemon honours the ticket until it expires or the caller's token is revoked.
  std::string TicketFor(const Caller& caller, const std::string& job_id);
  // Returns the id of the job whose files a ticket may read, or Unauthenticated.
  absl::StatusOr<std::string> AdmitTicket(const std::string& text);
  // Like Admit, but fails with ResourceExhausted if the caller is over its rate. Callers with no token share
  // the rate of their host. Workers have no limit, as they must keep their leases.
  absl::StatusOr<Caller> AdmitAtRate(std::string_view authorization, v1::Role role, const std::string& host);
  // Returns InvalidArgument if the caller may not upload that much.
  absl::Status CheckUploadSize(const Caller& caller, std::string_view name, uint64_t bytes) const;

  // Loads the tokens and the ticket secret. Call it once, before the other methods.
  absl::Status Open();
  // Reads the tokens again, which spares a later call from doing so.
  absl::Status Refresh();
  // Returns whether any token, even a revoked one, has been read from the store.
  bool has_tokens() const { return has_tokens_; }

 private:
  using Time = std::chrono::steady_clock::time_point;

  absl::Status RefreshIfOld();
  absl::StatusOr<Caller> Identify(std::string_view authorization);
  // Counts a request. If the caller is over its rate, returns how long it should wait instead.
  std::optional<std::chrono::milliseconds> Throttle(const std::string& caller);

  Store& store_;
  const CallLimits limits_;
  const std::string local_secret_;
  // This is never cleared, so that an emptied or restored database cannot open a running daemon to all.
  std::atomic<bool> has_tokens_ = false;
  std::mutex mutex_;
  std::map<std::string, v1::Token> tokens_;
  // All daemons read this from the store. It signs tickets and nothing else.
  std::string ticket_secret_;
  Time read_at_;
  // For each caller, when its requests so far would have ended had they come at the allowed rate.
  std::map<std::string, Time> busy_until_;
};

}  // namespace kiln
