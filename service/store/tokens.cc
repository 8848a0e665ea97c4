#include "service/store/tokens.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "base/digest.h"
#include "base/text.h"
#include "service/messages.h"

namespace kiln {
namespace {

absl::Status Change(Store& store, const std::function<absl::Status(Transaction&)>& change) {
  KILN_RETURN_IF_ERROR(store.Transact(change));
  std::this_thread::sleep_for(kTokensCachedFor);
  return absl::OkStatus();
}

}  // namespace

std::string NewSecret() {
  std::array<uint8_t, 32> bytes;
  if (getentropy(bytes.data(), bytes.size()) != 0) std::abort();
  return fmt::format("kiln_{:02x}", fmt::join(bytes, ""));
}

absl::Status ValidateNewToken(const v1::CreateTokenRequest& request) {
  KILN_RETURN_IF_ERROR(
      Require(IsWord(request.name(), "-_.@"), "a token's name must be 1 to 64 letters, digits and -_.@"));
  KILN_RETURN_IF_ERROR(Require(request.secret_sha256().empty() || IsDigest(request.secret_sha256()),
                               "a secret's digest must be 64 lower-case hex digits"));
  return Require(request.role() != v1::ROLE_UNSPECIFIED && v1::Role_IsValid(request.role()),
                 "a token's role must be client, worker or admin");
}

absl::Status TokenNameIsTaken(const std::string& name) {
  return absl::AlreadyExistsError(
      fmt::format("there is already a token \"{}\"; revoke it, or choose another name", name));
}

absl::StatusOr<v1::CreateTokenResponse> CreateToken(Store& store, const v1::CreateTokenRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateNewToken(request));
  v1::Token token;
  token.set_name(request.name());
  token.set_role(request.role());
  v1::CreateTokenResponse response;
  if (request.secret_sha256().empty()) response.set_secret(NewSecret());
  const std::string digest =
      response.secret().empty() ? request.secret_sha256() : DigestOf(response.secret());
  KILN_RETURN_IF_ERROR(Change(store, [&](Transaction& transaction) {
    return transaction.AddToken(digest, token) ? absl::OkStatus() : TokenNameIsTaken(token.name());
  }));
  return response;
}

absl::StatusOr<v1::ListTokensResponse> ListTokens(Store& store) {
  KILN_ASSIGN_OR_RETURN(const auto tokens, store.Run(&Transaction::ListTokens));
  v1::ListTokensResponse list;
  list.set_takes_digests(true);
  for (const auto& [digest, token] : tokens) *list.add_tokens() = token;
  std::ranges::sort(*list.mutable_tokens(), {}, &v1::Token::created_unix_ms);
  return list;
}

absl::Status RevokeToken(Store& store, const std::string& name) {
  return Change(store, [&](Transaction& transaction) {
    // The name is not repeated, in case it is the secret.
    return transaction.RevokeToken(Printable(name))
               ? absl::OkStatus()
               : absl::NotFoundError("no live token has that name; `kiln token list` shows them");
  });
}

}  // namespace kiln
