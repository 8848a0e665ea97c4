// The store has only digests of access tokens. Errors are as protos/kiln/v1/admin.proto documents them.
#pragma once

#include <chrono>

#include "service/store/store.h"

namespace kiln {

// How long a daemon may rely on its own copy of the tokens. A change waits that long before it returns.
inline constexpr std::chrono::milliseconds kTokensCachedFor{500};

// Returns a secret that is too long to guess, so that a plain digest is enough to protect it.
std::string NewSecret();

// These give CreateToken's two refusals, for a caller that checks first.
absl::Status ValidateNewToken(const v1::CreateTokenRequest& request);
absl::Status TokenNameIsTaken(const std::string& name);

absl::StatusOr<v1::CreateTokenResponse> CreateToken(Store& store, const v1::CreateTokenRequest& request);
absl::StatusOr<v1::ListTokensResponse> ListTokens(Store& store);
absl::Status RevokeToken(Store& store, const std::string& name);

}  // namespace kiln
