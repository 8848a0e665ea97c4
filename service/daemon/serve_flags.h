#pragma once

#include <algorithm>

#include "service/daemon/gate.h"
#include "service/daemon/storage.h"
#include "service/process/address.h"
#include "service/process/machine.h"
#include "service/process/tls.h"
#include "service/store/blob_ledger.h"

namespace kiln {

class ServeFlags {
 public:
  std::vector<Flag> Flags();
  // Checks the flags, and fills in the members that come from them. An error means wrong usage.
  absl::Status Check();

  // Returns whether --http was given. If not, a daemon whose HTTP port is taken goes on without it.
  bool needs_http() const { return !http_text_.empty(); }
  bool is_exposed() const { return !grpc.IsLoopback() || !http.IsLoopback(); }
  // Returns whether others may reach the daemon, directly or through a proxy to its loopback port.
  bool is_public() const {
    return is_exposed() || (!public_url.empty() && !NamesThisMachine(AuthorityOf(public_url)));
  }

  StorageFlags storage;
  Address grpc;
  Address http;
  // The URL at which a proxy offers the dashboard, or "".
  std::string public_url;
  std::optional<TlsPair> tls;
  bool insecure = false;
  int workers = std::clamp(UsableCores() / 2, 1, 4);
  std::string log_format = "text";
  Retention retention;
  CallLimits limits;
  int max_queued = 10'000;

 private:
  absl::Status ReadNetwork();
  absl::Status ReadLimits();

  std::string listen_ = kDefaultAddress;
  std::string http_text_;
  TlsPair tls_files_;
  std::optional<double> keep_days_;
  std::optional<double> max_size_gib_;
  std::optional<double> max_upload_mib_;
};

}  // namespace kiln
