#include "service/daemon/ticket.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include <array>
#include <sstream>

namespace kiln {
namespace {

int64_t UnixSeconds(Ticket::Time time) { return time.time_since_epoch() / std::chrono::seconds(1); }

std::string Sign(const Ticket& ticket, const std::string& token_digest, const std::string& secret) {
  const std::string message =
      fmt::format("{}-{}-{}", ticket.job_id, ticket.expiry_unix_seconds, token_digest);
  std::array<unsigned char, 32> code{};
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
       reinterpret_cast<const unsigned char*>(message.data()), message.size(), code.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(code, ""));
}

}  // namespace

Ticket Ticket::Issue(const std::string& job_id, Time expiry, const std::string& token_digest,
                     const std::string& secret) {
  Ticket ticket{job_id, UnixSeconds(expiry)};
  ticket.signature = Sign(ticket, token_digest, secret);
  return ticket;
}

Ticket Ticket::Parse(const std::string& text) {
  Ticket ticket;
  std::istringstream parts(text);
  std::getline(parts, ticket.job_id, '-') >> ticket.expiry_unix_seconds;
  std::getline(parts.ignore(), ticket.signature);
  return ticket;
}

std::string Ticket::Text() const { return fmt::format("{}-{}-{}", job_id, expiry_unix_seconds, signature); }

bool Ticket::IsValid(Time now, const std::string& token_digest, const std::string& secret) const {
  const std::string expected = Sign(*this, token_digest, secret);
  return UnixSeconds(now) < expiry_unix_seconds && signature.size() == expected.size() &&
         CRYPTO_memcmp(signature.data(), expected.data(), expected.size()) == 0;
}

}  // namespace kiln
