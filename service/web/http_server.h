#pragma once

#include <memory>

#include "base/non_copyable.h"
#include "service/daemon/listener.h"
#include "service/process/tls.h"
#include "service/web/site.h"

namespace kiln {

class HttpClients;

// The daemon's HTTP port: the dashboard, the probes and the metrics.
class HttpServer : NonCopyable {
 public:
  // Takes the port. `tls` may be null. `public_url` may be empty, or say where a proxy offers it.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Bind(const Address& address, Certificate* tls,
                                                          const std::string& public_url);
  ~HttpServer();

  // Starts answering requests. The site must outlive the server.
  void Serve(const Site& site);

  // Returns the server's URL, with the port that was really taken and no slash at the end.
  std::string LocalUrl() const;
  // Returns the URL at which other machines reach it.
  std::string PublicUrl() const;

 private:
  class Router;

  HttpServer(std::unique_ptr<Listener> listener, Certificate* tls, std::string public_url);
  std::string UrlOf(const Address& address) const {
    return (tls_ != nullptr ? "https://" : "http://") + address.Text();
  }

  Certificate* tls_;
  std::string public_url_;
  std::unique_ptr<Router> router_;
  std::unique_ptr<HttpClients> clients_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace kiln
