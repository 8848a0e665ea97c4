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
  // At once too.
  int requests_per_second = 1000;
};

struct Caller {
  // Its token's. Empty on a daemon that has none, where everyone is an admin.
  std::string name;
  v1::Role role = v1::ROLE_ADMIN;
  // Its token's.
  std::string digest;
};

// Decides who may make which calls, and how often. Safe to call from any thread.
class Gate : NonCopyable {
 public:
  static constexpr std::chrono::hours kTicketLife{12};

  Gate(Store& store, CallLimits limits);

  const CallLimits& limits() const { return limits_; }
  // A worker's token that only this process knows, for its local workers.
  const std::string& local_secret() const { return local_secret_; }

  // `authorization` is the header's value. `role` may be ROLE_UNSPECIFIED for any, and an admin has them all.
  // Unauthenticated or PermissionDenied.
  absl::StatusOr<Caller> Admit(std::string_view authorization, v1::Role role);
  // Whether Admit would know the caller, going by the tokens as they were last read. It never waits for the
  // store.
  bool Recognises(std::string_view authorization);
  // Stands for a caller's right to read one job's files, in URLs, where no header can be sent and a token
  // must not be. It holds on every daemon, until it expires or the token is revoked.
  std::string TicketFor(const Caller& caller, const std::string& job_id);
  // The job's id, or Unauthenticated.
  absl::StatusOr<std::string> AdmitTicket(const std::string& text);
  // As Admit, and ResourceExhausted past the rate of the caller, or with no token, of its host. Workers have
  // none, as they must keep their leases.
  absl::StatusOr<Caller> AdmitAtRate(std::string_view authorization, v1::Role role, const std::string& host);
  // InvalidArgument if the caller may not upload that much.
  absl::Status CheckUploadSize(const Caller& caller, std::string_view name, uint64_t bytes) const;

  // Call it once, before the rest.
  absl::Status Open();
  // Reads the tokens again, which spares a later call from doing so.
  absl::Status Refresh();
  // As of the last reading, counting revoked ones.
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
  // Never unset, so that an emptied or restored database cannot open a running daemon to all.
  std::atomic<bool> has_tokens_ = false;
  std::mutex mutex_;
  std::map<std::string, v1::Token> tokens_;
  // Shared through the store, and used for nothing else.
  std::string ticket_secret_;
  Time read_at_;
  // By caller: when its requests so far would have ended, had they come at the allowed rate.
  std::map<std::string, Time> busy_until_;
};

}  // namespace kiln
