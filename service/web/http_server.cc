#include "service/web/http_server.h"

#include <httplib.h>

namespace kiln {
namespace {

using httplib::Request;
using httplib::Response;

void Say(Response& response, int status, const std::string& text) {
  response.status = status;
  response.set_content(text, "text/plain; charset=utf-8");
}

void AddRoutes(httplib::Server& server, const HttpHandlers& handlers) {
  server.Get("/livez", [](const Request&, Response& response) { Say(response, 200, "ok\n"); });
  server.Get("/healthz", [handlers](const Request&, Response& response) {
    // Anyone may ask, so the reason is only in the log.
    handlers.check_health().ok() ? Say(response, 200, "ok\n")
                                 : Say(response, 503, "the database does not answer\n");
  });
  server.Get("/metrics", [handlers](const Request& request, Response& response) {
    const absl::Status admitted = handlers.admit(request.get_header_value("Authorization"));
    const absl::StatusOr<std::string> text = admitted.ok() ? handlers.scrape() : admitted;
    if (text.ok()) return response.set_content(*text, "text/plain; version=0.0.4; charset=utf-8");
    if (absl::IsUnauthenticated(admitted)) response.set_header("WWW-Authenticate", "Bearer");
    Say(response, absl::IsUnauthenticated(admitted) ? 401 : 503, MessageOf(text.status()) + '\n');
  });
}

}  // namespace

HttpServer::HttpServer(Address address, const std::optional<TlsFiles>& tls)
    : address_(std::move(address)),
      server_(tls ? std::make_unique<httplib::SSLServer>(tls->certificate.c_str(), tls->key.c_str())
                  : std::make_unique<httplib::Server>()) {}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              const std::optional<TlsFiles>& tls,
                                                              const HttpHandlers& handlers) {
  std::unique_ptr<HttpServer> http(new HttpServer(address, tls));
  httplib::Server& server = *http->server_;
  // The library's default is SO_REUSEPORT, with which a second daemon would share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server.set_payload_max_length(0);
  AddRoutes(server, handlers);
  if (address.port == 0) http->address_.port = server.bind_to_any_port(address.host);
  if (address.port == 0 ? http->address_.port < 0 : !server.bind_to_port(address.host, address.port)) {
    return absl::UnavailableError("cannot listen for HTTP on " + address.Text() +
                                  "; choose another port with --http");
  }
  http->thread_ = std::jthread([&server] { server.listen_after_bind(); });
  // Until it runs, stop() would do nothing.
  while (!server.is_running()) std::this_thread::yield();
  return http;
}

HttpServer::~HttpServer() { server_->stop(); }

}  // namespace kiln
