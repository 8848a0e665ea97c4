#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "base/non_copyable.h"
#include "service/process/address.h"
#include "service/process/tls.h"
#include "service/web/site.h"

namespace kiln {

// The daemon's HTTP port: the dashboard, the probes and the metrics.
class HttpServer : NonCopyable {
 public:
  // Takes the port. `public_url` may be empty, or say where a proxy offers it.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Bind(const Address& address,
                                                          const std::optional<TlsFiles>& tls,
                                                          const std::string& public_url);
  ~HttpServer();

  // Answers from now on. The site must outlive it.
  void Serve(const Site& site);

  // With the port that was really taken, and no slash at the end.
  std::string LocalUrl() const;
  // The same as others should write it.
  std::string PublicUrl() const;

 private:
  HttpServer(Address address, const std::optional<TlsFiles>& tls, std::string public_url);

  Address address_;
  std::string scheme_;
  std::string public_url_;
  std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace kiln
