#include "service/web/http_server.h"

#include <httplib.h>

namespace kiln {

HttpServer::HttpServer(Address address)
    : address_(std::move(address)), server_(std::make_unique<httplib::Server>()) {}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              std::function<absl::Status()> check_health) {
  std::unique_ptr<HttpServer> http(new HttpServer(address));
  httplib::Server& server = *http->server_;
  // The library's default is SO_REUSEPORT, with which a second daemon would share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server.Get("/healthz", [check_health = std::move(check_health)](const httplib::Request&,
                                                                  httplib::Response& response) {
    const absl::Status health = check_health();
    response.status = health.ok() ? 200 : 503;
    response.set_content(health.ok() ? "ok\n" : MessageOf(health) + '\n', "text/plain; charset=utf-8");
  });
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
