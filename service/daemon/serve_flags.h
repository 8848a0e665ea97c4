#pragma once

#include "service/daemon/gate.h"
#include "service/daemon/storage.h"
#include "service/process/address.h"
#include "service/process/tls.h"
#include "service/store/blob_ledger.h"

namespace kiln {

// The settings of `kiln serve`, after its flags have been checked.
struct ServeSettings {
  bool is_exposed() const { return !grpc.IsLoopback() || !http.IsLoopback(); }
  // Returns whether others may reach the daemon, directly or through a proxy to its loopback port.
  bool is_public() const {
    return is_exposed() || (!public_url.empty() && !NamesThisMachine(AuthorityOf(public_url)));
  }

  StorageFlags storage;
  Address grpc;
  Address http;
  // If false, a daemon whose HTTP port is taken goes on without it.
  bool needs_http = false;
  // The URL at which a proxy offers the dashboard, or "".
  std::string public_url;
  std::optional<TlsFiles> tls;
  bool insecure = false;
  int workers = 0;
  std::string log_format;
  Retention retention;
  CallLimits limits;
  int max_queued = 0;
};

class ServeFlags {
 public:
  ServeFlags();

  std::vector<Flag> Flags();
  // Checks the flags and returns the settings. An error means wrong usage.
  absl::StatusOr<ServeSettings> Read();

 private:
  absl::Status ReadNetwork();
  absl::Status ReadLimits();

  ServeSettings settings_;
  std::string listen_;
  std::string http_;
  TlsFiles tls_;
  std::optional<double> keep_days_;
  std::optional<double> max_size_gib_;
  std::optional<double> max_upload_mib_;
};

}  // namespace kiln
