#include "service/web/http_connection.h"

#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace kiln {
namespace {

using std::chrono::steady_clock;

// How long a client may send or take nothing, once its head has been read.
constexpr std::chrono::seconds kSilenceTime{30};
constexpr std::chrono::seconds kLingerTime{1};

}  // namespace

HttpConnection::HttpConnection(Descriptor socket, SSL_CTX* tls)
    : socket_(std::move(socket)), tls_(tls != nullptr ? SSL_new(tls) : nullptr, SSL_free) {
  if (!tls_) return;
  SSL_set_fd(tls_.get(), socket_.get());
  SSL_set_mode(tls_.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
  // The first read then shakes hands.
  SSL_set_accept_state(tls_.get());
}

bool HttpConnection::AwaitRetry(ssize_t result, bool is_writing, Time deadline) const {
  if (tls_) {
    const int need = SSL_get_error(tls_.get(), static_cast<int>(result));
    if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) return false;
    is_writing = need == SSL_ERROR_WANT_WRITE;
  } else if (result == 0 || errno != EAGAIN) {
    return false;
  }
  pollfd watched{socket_.get(), POLLIN};
  if (is_writing) watched.events = POLLOUT;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now()).count();
  return left > 0 && poll(&watched, 1, static_cast<int>(left)) != 0;
}

ssize_t HttpConnection::Receive(char* data, size_t size, Time deadline) {
  while (true) {
    const ssize_t count =
        tls_ ? SSL_read(tls_.get(), data, static_cast<int>(size)) : recv(socket_.get(), data, size, 0);
    if (count > 0 || !AwaitRetry(count, /*is_writing=*/false, deadline)) return count;
  }
}

bool HttpConnection::ReadHead() {
  const Time deadline = steady_clock::now() + kHeadTime;
  std::array<char, 4096> piece{};
  for (size_t searched = 0; buffer_.find("\r\n\r\n", searched) == std::string::npos;) {
    if (buffer_.size() >= kMostHeadBytes) {
      Refuse("431 Request Header Fields Too Large", "the request's line and headers are too long");
      return false;
    }
    const ssize_t count = Receive(piece.data(), piece.size(), deadline);
    if (count <= 0) {
      if (!buffer_.empty()) Refuse("408 Request Timeout", "the request's headers did not arrive in time");
      return false;
    }
    searched = buffer_.size() - std::min<size_t>(buffer_.size(), 3);
    buffer_.append(piece.data(), count);
  }
  return true;
}

ssize_t HttpConnection::read(char* data, size_t size) {
  if (taken_ == buffer_.size()) return Receive(data, size, steady_clock::now() + kSilenceTime);
  const size_t count = buffer_.copy(data, size, taken_);
  taken_ += count;
  return static_cast<ssize_t>(count);
}

ssize_t HttpConnection::write(const char* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const size_t piece = std::min<size_t>(size - done, INT32_MAX);
    const ssize_t count = tls_ ? SSL_write(tls_.get(), data + done, static_cast<int>(piece))
                               : send(socket_.get(), data + done, piece, MSG_NOSIGNAL);
    if (count <= 0 && !AwaitRetry(count, /*is_writing=*/true, steady_clock::now() + kSilenceTime)) return -1;
    done += std::max<ssize_t>(count, 0);
  }
  return static_cast<ssize_t>(size);
}

void HttpConnection::Refuse(std::string_view status, std::string_view reason) {
  const std::string answer = fmt::format(
      "HTTP/1.1 {}\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\r\n{}\n",
      status, reason.size() + 1, reason);
  write(answer.data(), answer.size());
}

void HttpConnection::Close() {
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  shutdown(socket_.get(), SHUT_WR);
  // Closing a socket that has unread bytes resets it, and the client may then lose the answer.
  const Time deadline = steady_clock::now() + kLingerTime;
  std::array<char, 16'384> unwanted{};
  while (steady_clock::now() < deadline && Receive(unwanted.data(), unwanted.size(), deadline) > 0) {
  }
}

void HttpConnection::Abort() const { shutdown(socket_.get(), SHUT_RDWR); }

void HttpConnection::get_remote_ip_and_port(std::string& ip, int& /*port*/) const {
  sockaddr_storage peer{};
  socklen_t size = sizeof(peer);
  std::array<char, NI_MAXHOST> host{};
  auto* address = reinterpret_cast<sockaddr*>(&peer);
  if (getpeername(socket_.get(), address, &size) == 0)
    getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  ip = host.data();
}

}  // namespace kiln
