#pragma once

#include <string>

#include "base/status.h"

namespace kiln {

// Where a daemon listens. Port 0 takes any free one.
struct Address {
  // Parses "HOST:PORT", with an IPv6 host in brackets.
  static absl::StatusOr<Address> Parse(const std::string& text);

  std::string Text() const;
  bool IsLoopback() const;
  // Returns whether the host stands for all of this machine's addresses.
  bool IsWildcard() const { return host == "0.0.0.0" || host == "::"; }
  // Returns the address at which this machine can reach a listener that is bound to this one.
  Address FromThisMachine() const;

  // An IPv6 host has no brackets here.
  std::string host;
  int port = 0;
};

// "https://a:1/b" gives "a:1".
std::string AuthorityOf(std::string_view url);
// Returns whether a host, with or without a port, is localhost or a loopback address.
bool NamesThisMachine(const std::string& authority);

}  // namespace kiln
