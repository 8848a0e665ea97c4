#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace kiln {

// The right of one token's holder to read one job's files for a while. Its text is JOB-EXPIRY-SIGNATURE.
struct Ticket {
  using Time = std::chrono::system_clock::time_point;

  static Ticket Issue(const std::string& job_id, Time expiry, const std::string& token_digest,
                      const std::string& secret);
  // Malformed text gives a ticket that is never valid.
  static Ticket Parse(const std::string& text);

  std::string Text() const;
  bool IsValid(Time now, const std::string& token_digest, const std::string& secret) const;

  std::string job_id;
  int64_t expiry_unix_seconds = 0;
  // The HMAC-SHA256 of the job's id, the expiry and the token's digest, in hex.
  std::string signature;
};

}  // namespace kiln
