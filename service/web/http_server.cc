#include "service/web/http_server.h"

#include <charconv>

#include "base/text.h"
#include "service/process/machine.h"
#include "service/web/http_clients.h"
#include "service/web/replies.h"

namespace kiln {
namespace {

using httplib::Request;
using httplib::Response;

// This is more than gRPC may take, so that a probe is answered while that port is full.
constexpr double kHttpDescriptorShare = 0.85;
// The limit on a body that is read into memory. It fits a submission of as many files as a job may have.
constexpr uint64_t kMostBodyBytes = 32 << 20;

// Keeps out other sites' pages: by Host if an attacker points a name at loopback, and otherwise by Origin.
absl::Status CheckSender(const Request& request, bool is_on_loopback, const std::string& public_authority) {
  const std::string host = AsciiLower(request.get_header_value("Host"));
  if (is_on_loopback && !NamesThisMachine(host) && (host != public_authority || host.empty()))
    return absl::PermissionDeniedError(
        "this daemon answers only as localhost; for another name, give it --public-url");
  const std::string origin = AuthorityOf(request.get_header_value("Origin"));
  // A job's sandboxed page asks for its pictures with this origin. They need their ticket, and the page
  // cannot read their bytes.
  if (origin == "null" && request.method == "GET" && request.path.starts_with("/files/"))
    return absl::OkStatus();
  const bool is_foreign =
      request.has_header("Origin") && (origin.empty() || (origin != host && origin != public_authority));
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (is_foreign || (request.path.starts_with("/api/") && (site == "cross-site" || site == "same-site")))
    return absl::PermissionDeniedError("another site may not use this daemon");
  return absl::OkStatus();
}

// The library reads a body before any route sees it, so the caller must be known first.
absl::Status CheckBody(const Request& request, Gate& gate) {
  const std::string length = request.get_header_value("Content-Length");
  if (length == "0" && !request.has_header("Transfer-Encoding")) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(gate.Admit(request.get_header_value("Authorization"), v1::ROLE_CLIENT).status());
  if (request.path == kUploadRoute && request.method == "POST") return absl::OkStatus();
  uint64_t bytes = length.empty() ? 0 : UINT64_MAX;
  std::from_chars(length.data(), length.data() + length.size(), bytes);
  return Require(bytes <= kMostBodyBytes && !request.has_header("Transfer-Encoding") &&
                     !request.has_header("Content-Encoding"),
                 "a request needs a plain body of at most " + ByteSize(kMostBodyBytes));
}

// Keeps the library from serving ranges unchecked, compressing slowly, and awaiting a body with no length.
void DisableUnsafeFeatures(Request& request) {
  request.ranges.clear();
  request.headers.erase("Accept-Encoding");
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
}

}  // namespace

// The library's server, less its sockets and threads.
class HttpServer::Router : public httplib::Server {
 public:
  // The library takes a server with no socket for one that is stopping, and would cut every download short.
  Router() { svr_sock_ = 0; }

  // A connection serves one request, as the unread body of a refused one would be taken for the next.
  template <typename Connection>
  void Answer(Connection& connection) {
    bool is_closed = false;
    if constexpr (requires { this->process_request(connection, true, is_closed, nullptr); }) {
      process_request(connection, /*close_connection=*/true, is_closed, nullptr);
    } else {
      // Newer versions no longer ask the connection for its address.
      std::string address;
      int port = 0;
      connection.get_remote_ip_and_port(address, port);
      process_request(connection, address, port, "", 0, /*close_connection=*/true, is_closed, nullptr);
    }
  }
};

HttpServer::HttpServer(std::unique_ptr<Listener> listener, Certificate* tls, std::string public_url)
    : tls_(tls),
      public_url_(std::move(public_url)),
      router_(std::make_unique<Router>()),
      listener_(std::move(listener)) {}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Bind(const Address& address, Certificate* tls,
                                                             const std::string& public_url) {
  absl::StatusOr<std::unique_ptr<Listener>> listener = Listener::Bind(address, kHttpDescriptorShare);
  if (!listener.ok()) {
    return absl::UnavailableError("cannot listen for HTTP on " + address.Text() +
                                  "; choose another port with --http");
  }
  return std::unique_ptr<HttpServer>(new HttpServer(*std::move(listener), tls, public_url));
}

void HttpServer::Serve(const Site& site) {
  router_->set_default_headers({{"X-Content-Type-Options", "nosniff"}, {"Referrer-Policy", "no-referrer"}});
  router_->set_pre_routing_handler([this, &site](const Request& request, Response& response) {
    DisableUnsafeFeatures(const_cast<Request&>(request));
    // By this a page tells the daemon's answers from a proxy's, and corrects a browser's wrong clock.
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    response.set_header("Kiln-Unix-Ms", std::to_string(now / std::chrono::milliseconds(1)));
    const bool is_probe = request.path == "/livez" || request.path == "/healthz";
    absl::Status status =
        is_probe ? absl::OkStatus()
                 : CheckSender(request, listener_->address().IsLoopback(), AuthorityOf(public_url_));
    if (status.ok()) status = CheckBody(request, site.daemon.gate);
    if (status.ok()) return httplib::Server::HandlerResponse::Unhandled;
    Refuse(response, status);
    return httplib::Server::HandlerResponse::Handled;
  });
  AddApiRoutes(*router_, site);
  AddFileRoutes(*router_, site);
  AddPageRoutes(*router_, site);
  clients_ = std::make_unique<HttpClients>(
      tls_, [this](HttpConnection& connection) { router_->Answer(connection); });
  listener_->Start([this](Descriptor socket) { clients_->Add(std::move(socket)); });
}

HttpServer::~HttpServer() = default;

std::string HttpServer::LocalUrl() const { return UrlOf(listener_->address()); }

std::string HttpServer::PublicUrl() const {
  if (!public_url_.empty()) return public_url_;
  const Address& address = listener_->address();
  return UrlOf({address.IsWildcard() ? HostName() : address.host, address.port});
}

}  // namespace kiln
