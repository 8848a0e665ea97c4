#include "service/web/http_server.h"

#include <charconv>

#include "base/text.h"
#include "service/process/machine.h"
#include "service/web/replies.h"

namespace kiln {
namespace {

using httplib::Request;
using httplib::Response;

// A download keeps its thread for as long as it lasts.
constexpr int kThreads = 48;
// Of a body that is read into memory: a submission of as many files as a job may have.
constexpr uint64_t kMostBodyBytes = 32 << 20;

// "https://a:1/b" gives "a:1".
std::string AuthorityOf(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  return AsciiLower(url.substr(0, url.find('/')));
}

bool NamesThisMachine(const std::string& authority) {
  const bool has_port = authority.find(':') != std::string::npos && !authority.ends_with(']');
  const absl::StatusOr<Address> address = Address::Parse(has_port ? authority : authority + ":80");
  return address.ok() && (address->IsLoopback() || address->host == "localhost");
}

// Keeps other sites' pages out. A name that an attacker points at loopback is stopped by its Host, and the
// rest by their Origin.
absl::Status CheckSender(const Request& request, bool is_on_loopback, const std::string& public_authority) {
  const std::string host = AsciiLower(request.get_header_value("Host"));
  if (is_on_loopback && !NamesThisMachine(host) && (host != public_authority || host.empty()))
    return absl::PermissionDeniedError(
        "this daemon answers only as localhost; for another name, give it --public-url");
  const std::string origin = AuthorityOf(request.get_header_value("Origin"));
  // A job's sandboxed page asks for its pictures so. They need their ticket, and it cannot read their bytes.
  if (origin == "null" && request.method == "GET" && request.path.starts_with("/files/"))
    return absl::OkStatus();
  const bool is_foreign =
      request.has_header("Origin") && (origin.empty() || (origin != host && origin != public_authority));
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (is_foreign || (request.path.starts_with("/api/") && (site == "cross-site" || site == "same-site")))
    return absl::PermissionDeniedError("another site may not use this daemon");
  return absl::OkStatus();
}

absl::Status CheckBody(const Request& request) {
  if (request.path == kUploadRoute && request.method == "POST") return absl::OkStatus();
  const std::string length = request.get_header_value("Content-Length");
  uint64_t bytes = length.empty() ? 0 : UINT64_MAX;
  std::from_chars(length.data(), length.data() + length.size(), bytes);
  return Require(bytes <= kMostBodyBytes && !request.has_header("Transfer-Encoding") &&
                     !request.has_header("Content-Encoding"),
                 "a request needs a plain body of at most " + ByteSize(kMostBodyBytes));
}

// The library would take ranges unchecked, compress slowly, and wait for a body that has no length.
void TakeOver(Request& request) {
  request.ranges.clear();
  request.headers.erase("Accept-Encoding");
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
}

}  // namespace

HttpServer::HttpServer(Address address, const std::optional<TlsFiles>& tls, std::string public_url)
    : address_(std::move(address)),
      scheme_(tls ? "https://" : "http://"),
      public_url_(std::move(public_url)),
      server_(tls ? std::make_unique<httplib::SSLServer>(tls->certificate.c_str(), tls->key.c_str())
                  : std::make_unique<httplib::Server>()) {}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Bind(const Address& address,
                                                             const std::optional<TlsFiles>& tls,
                                                             const std::string& public_url) {
  std::unique_ptr<HttpServer> http(new HttpServer(address, tls, public_url));
  httplib::Server& server = *http->server_;
  int listener = -1;
  // The library's default is SO_REUSEPORT, with which a second daemon would share the port.
  server.set_socket_options([&listener](int socket) {
    const int yes = 1;
    setsockopt(listener = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server.set_tcp_nodelay(true);
  if (address.port == 0) http->address_.port = server.bind_to_any_port(address.host);
  const bool is_bound =
      address.port == 0 ? http->address_.port >= 0 : server.bind_to_port(address.host, address.port);
  server.set_socket_options(nullptr);
  if (!is_bound)
    return absl::UnavailableError("cannot listen for HTTP on " + address.Text() +
                                  "; choose another port with --http");
  // The library's backlog is five, which one page of pictures overflows.
  listen(listener, SOMAXCONN);
  return http;
}

void HttpServer::Serve(const Site& site) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // The unread body of a refused request would otherwise be taken for the next request.
  server_->set_keep_alive_max_count(1);
  server_->set_keep_alive_timeout(2);
  server_->set_write_timeout(30);
  server_->set_default_headers({{"X-Content-Type-Options", "nosniff"}, {"Referrer-Policy", "no-referrer"}});
  server_->set_pre_routing_handler([this](const Request& request, Response& response) {
    TakeOver(const_cast<Request&>(request));
    const bool is_probe = request.path == "/livez" || request.path == "/healthz";
    absl::Status status =
        is_probe ? absl::OkStatus() : CheckSender(request, address_.IsLoopback(), AuthorityOf(public_url_));
    status.Update(CheckBody(request));
    if (status.ok()) return httplib::Server::HandlerResponse::Unhandled;
    Refuse(response, status);
    return httplib::Server::HandlerResponse::Handled;
  });
  AddApiRoutes(*server_, site);
  AddFileRoutes(*server_, site);
  AddPageRoutes(*server_, site);
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  // Until it runs, stop() would do nothing.
  while (!server_->is_running()) std::this_thread::yield();
}

HttpServer::~HttpServer() { server_->stop(); }

std::string HttpServer::LocalUrl() const { return scheme_ + address_.Text(); }

std::string HttpServer::PublicUrl() const {
  if (!public_url_.empty()) return public_url_;
  const bool is_on_every_address = address_.FromThisMachine().host != address_.host;
  return scheme_ + Address{is_on_every_address ? HostName() : address_.host, address_.port}.Text();
}

}  // namespace kiln
