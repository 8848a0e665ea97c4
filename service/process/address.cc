#include "service/process/address.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace kiln {

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  uint16_t port = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result parsed = std::from_chars(text.data() + colon + 1, end, port);
  if (colon == std::string::npos || colon == 0 || text.find('/') != std::string::npos ||
      parsed.ec != std::errc() || parsed.ptr != end) {
    return absl::InvalidArgumentError(fmt::format("\"{}\" is not HOST:PORT, such as 127.0.0.1:7480", text));
  }
  const std::string host = text.substr(0, colon);
  // A name with two addresses would let a second daemon take whichever the first had not.
  if (host == "localhost") return Address{"127.0.0.1", port};
  return Address{host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host, port};
}

std::string Address::Text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

bool Address::IsLoopback() const {
  in_addr ip{};
  return host == "::1" || (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == 127);
}

Address Address::FromThisMachine() const { return {IsWildcard() ? "127.0.0.1" : host, port}; }

std::string AuthorityOf(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  return AsciiLower(url.substr(0, url.find('/')));
}

bool NamesThisMachine(const std::string& authority) {
  const bool has_port = authority.find(':') != std::string::npos && !authority.ends_with(']');
  const absl::StatusOr<Address> address = Address::Parse(has_port ? authority : authority + ":80");
  return address.ok() && address->IsLoopback();
}

}  // namespace kiln
