#include "service/process/libraries.h"

#include <absl/synchronization/mutex.h>
#include <openssl/crypto.h>

namespace kiln {

void ConfigureLibraries() {
  // gRPC's threads outlive main, and one that ends while OpenSSL is freeing its state crashes the program.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  // Debian builds Abseil with this debugging aid on, so each of gRPC's locks would pass through a global one.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace kiln
