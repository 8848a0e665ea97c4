#pragma once

#include "service/daemon/gate.h"
#include "service/daemon/storage.h"
#include "service/process/address.h"
#include "service/process/tls.h"
#include "service/store/blob_ledger.h"

namespace kiln {

// What `kiln serve` was told, checked.
struct ServeSettings {
  bool is_exposed() const { return !grpc.IsLoopback() || !http.IsLoopback(); }
  // A proxy may offer a port on loopback to others.
  bool is_public() const {
    return is_exposed() || (!public_url.empty() && !NamesThisMachine(AuthorityOf(public_url)));
  }

  StorageFlags storage;
  Address grpc;
  Address http;
  // If not, a daemon whose HTTP port is taken goes on without it.
  bool needs_http = false;
  // May be empty.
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
  // An error is wrong usage.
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
