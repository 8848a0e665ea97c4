#include "service/cli/daemon_flags.h"

#include <algorithm>
#include <sstream>

#include "service/process/address.h"

namespace kiln {
namespace {

constexpr std::string_view kTlsScheme = "tls://";

absl::StatusOr<std::string> ReadNamedFile(const std::string& flag, const std::string& path) {
  absl::StatusOr<std::string> content = ReadFile(path);
  // The path is not repeated, in case a secret was given in its place.
  return content.ok() ? content : absl::InvalidArgumentError(flag + " must name a file that can be read");
}

}  // namespace

void DaemonFlags::AddTo(std::vector<Flag>& flags, const std::string& server_help) {
  flags.insert(
      flags.end(),
      {{"--server", "HOST:PORT", server_help + ". Takes a list with commas, and tls:// before each",
        &servers_},
       {"--tls-ca", "FILE", "Use TLS, and trust this certificate (default: $KILN_TLS_CA)", &ca_file_},
       {"--token-file", "FILE", "Holds the access token (default: $KILN_TOKEN itself)", &token_file_}});
}

absl::Status DaemonFlags::ReadAddresses() {
  if (servers_.empty()) list_ = EnvironmentValue("KILN_SERVER");
  for (const std::string& server : servers_) list_.append(list_.empty() ? "" : ",").append(server);
  std::string spaced = list_;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  for (std::string address; words >> address;) {
    // One tls:// turns TLS on for every address, so that a slip cannot send the token in the clear.
    options_.uses_tls = options_.uses_tls || address.starts_with(kTlsScheme);
    if (address.starts_with(kTlsScheme)) address.erase(0, kTlsScheme.size());
    KILN_RETURN_IF_ERROR(Address::Parse(address).status());
    options_.addresses.push_back(address);
  }
  if (options_.addresses.empty()) options_.addresses = {kDefaultAddress};
  return absl::OkStatus();
}

absl::Status DaemonFlags::Check() {
  KILN_RETURN_IF_ERROR(ReadAddresses());
  if (!ca_file_.empty()) {
    options_.uses_tls = true;
    KILN_ASSIGN_OR_RETURN(options_.trusted_pem, ReadNamedFile("--tls-ca", ca_file_));
    KILN_RETURN_IF_ERROR(Require(options_.trusted_pem.find("BEGIN CERTIFICATE") != std::string::npos,
                                 "--tls-ca " + ca_file_ + " holds no certificate in PEM"));
    std::error_code error;
    ca_file_ = std::filesystem::absolute(ca_file_, error);
  }
  std::string token = EnvironmentValue("KILN_TOKEN");
  if (!token_file_.empty()) {
    KILN_ASSIGN_OR_RETURN(token, ReadNamedFile("--token-file", token_file_));
  }
  // Editors add line ends and byte-order marks, and UTF-16 adds zeros.
  std::erase_if(token, [](char letter) { return letter <= ' ' || letter > '~'; });
  options_.token = token;
  return Require(token.size() <= 200, "that is too long for a token; check KILN_TOKEN or --token-file");
}

std::map<std::string, std::string> DaemonFlags::Environment() const {
  return {{"KILN_SERVER", list_},
          {"KILN_TLS_CA", ca_file_},
          {"KILN_TOKEN", options_.token},
          {"KILN_TOKEN_FILE", ""}};
}

}  // namespace kiln
