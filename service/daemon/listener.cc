#include "service/daemon/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "service/process/interrupts.h"

namespace kiln {
namespace {

constexpr int kLookEveryMs = 100;
// Each connection also takes memory, whatever the limit on descriptors.
constexpr rlim_t kMostDescriptors = 32'768;

void SetOption(const Descriptor& socket, int level, int option, int value) {
  setsockopt(socket.get(), level, option, &value, sizeof(value));
}

in_port_t& PortOf(sockaddr* address) {
  return address->sa_family == AF_INET6 ? reinterpret_cast<sockaddr_in6*>(address)->sin6_port
                                        : reinterpret_cast<sockaddr_in*>(address)->sin_port;
}

// If `port` is 0, it is set to the one taken. On failure the descriptor is closed, and errno says why.
Descriptor ListenAt(addrinfo& place, int& port) {
  Descriptor socket(::socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket.is_open()) return socket;
  SetOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  if (place.ai_family == AF_INET6) SetOption(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  PortOf(place.ai_addr) = htons(port);
  if (bind(socket.get(), place.ai_addr, place.ai_addrlen) != 0 || listen(socket.get(), SOMAXCONN) != 0)
    return {};
  getsockname(socket.get(), place.ai_addr, &place.ai_addrlen);
  port = ntohs(PortOf(place.ai_addr));
  return socket;
}

// Listens on each of the host's addresses. Returns no sockets if another program has the port at any of them.
std::vector<Descriptor> ListenAtAll(const char* host, int& port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host, nullptr, &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> places(found, freeaddrinfo);
  std::vector<Descriptor> sockets;
  std::vector<std::string> seen;
  for (addrinfo* place = found; place != nullptr; place = place->ai_next) {
    const std::string bytes(reinterpret_cast<const char*>(place->ai_addr), place->ai_addrlen);
    if (std::ranges::count(seen, bytes) > 0) continue;
    seen.push_back(bytes);
    Descriptor socket = ListenAt(*place, port);
    if (socket.is_open()) {
      sockets.push_back(std::move(socket));
    } else if (errno == EADDRINUSE) {
      return {};
    }
  }
  return sockets;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Bind(const Address& address, double descriptor_share) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const double ceiling = descriptor_share * static_cast<double>(std::min(limit.rlim_cur, kMostDescriptors));
  std::unique_ptr<Listener> listener(new Listener(address, static_cast<int>(ceiling)));
  // Either way of writing "every address" serves both IPv4 and IPv6, where the machine has both.
  if (address.IsWildcard()) listener->sockets_ = ListenAtAll("::", listener->address_.port);
  if (listener->sockets_.empty())
    listener->sockets_ =
        ListenAtAll(address.IsWildcard() ? "0.0.0.0" : address.host.c_str(), listener->address_.port);
  if (!listener->sockets_.empty()) return listener;
  return absl::UnavailableError(
      "the port is in use, perhaps by another daemon, or the host is not this machine");
}

void Listener::Start(OnConnection on_connection) {
  is_accepting_ = true;
  thread_ = std::jthread([this, on_connection = std::move(on_connection)](const std::stop_token& stop) {
    Serve(on_connection, stop);
    is_accepting_ = false;
  });
}

void Listener::Serve(const OnConnection& on_connection, const std::stop_token& stop) {
  std::vector<pollfd> watched;
  watched.reserve(sockets_.size());
  for (const Descriptor& socket : sockets_) watched.push_back({socket.get(), POLLIN});
  while (!stop.stop_requested()) {
    poll(watched.data(), watched.size(), kLookEveryMs);
    for (const pollfd& each : watched) {
      if (each.revents == 0) continue;
      Descriptor connection(accept4(each.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      // The client stays in the backlog, so looking again at once would spin.
      if (!connection.is_open() && errno != EAGAIN) SleepUnlessStopped(stop, std::chrono::milliseconds(20));
      if (!IsBelowCeiling(connection)) continue;
      SetOption(connection, IPPROTO_TCP, TCP_NODELAY, 1);
      on_connection(std::move(connection));
    }
    // Any new descriptor would do, but ThreadSanitizer does not see those that fcntl makes.
    is_accepting_ = IsBelowCeiling(Descriptor(eventfd(0, EFD_CLOEXEC)));
  }
}

}  // namespace kiln
