#include "service/daemon/serve_flags.h"

#include <algorithm>

#include "base/text.h"
#include "service/process/machine.h"

namespace kiln {

ServeFlags::ServeFlags()
    : settings_{.workers = std::clamp(UsableCores() / 2, 1, 4), .log_format = "text", .max_queued = 10'000},
      listen_(kDefaultAddress) {}

std::vector<Flag> ServeFlags::Flags() {
  std::vector<Flag> flags = settings_.storage.DatabaseFlags();
  for (Flag& flag : settings_.storage.BlobFlags()) flags.push_back(std::move(flag));
  flags.insert(
      flags.end(),
      {{"--listen", "HOST:PORT", "For gRPC. Port 0 takes a free one (default 127.0.0.1:7480)", &listen_},
       {"--http", "HOST:PORT", "For the dashboard (default: the port after gRPC's)", &http_},
       {"--public-url", "URL",
        "Where others reach the dashboard, as behind a proxy. Jobs' links start with it",
        &settings_.public_url},
       {"--workers", "N", "Local workers, 0 for none (default: one per two cores, up to 4)",
        &settings_.workers},
       {"--tls-cert", "FILE", "The certificate chain for both ports, in PEM", &tls_.certificate},
       {"--tls-key", "FILE", "Its private key", &tls_.key},
       {"--insecure", "", "Allow an address beyond loopback without TLS or tokens", &settings_.insecure},
       {"--keep-days", "D", "How long finished jobs and unused results stay (default 30)", &keep_days_},
       {"--max-size", "GIB", "Past this much in files, the oldest finished jobs go (default: no limit)",
        &max_size_gib_},
       {"--max-upload", "MIB", "The largest file that a client may send (default 16384)", &max_upload_mib_},
       {"--max-files", "N", "The most inputs of one job (default 100000)", &settings_.limits.files},
       {"--max-queued", "N", "The most unfinished jobs of one owner (default 10000)", &settings_.max_queued},
       {"--max-rate", "N", "The most requests a second from one client (default 1000)",
        &settings_.limits.requests_per_second},
       {"--log-format", "text|json", "With json, each line of the log is an object", &settings_.log_format}});
  return flags;
}

absl::Status ServeFlags::ReadNetwork() {
  KILN_ASSIGN_OR_RETURN(settings_.grpc, Address::Parse(listen_));
  settings_.http = {settings_.grpc.host, settings_.grpc.port == 0 ? 0 : (settings_.grpc.port + 1) % 65536};
  settings_.needs_http = !http_.empty();
  if (settings_.needs_http) {
    KILN_ASSIGN_OR_RETURN(settings_.http, Address::Parse(http_));
  }
  KILN_RETURN_IF_ERROR(
      Require(tls_.certificate.empty() == tls_.key.empty(), "give both --tls-cert and --tls-key"));
  std::string& url = settings_.public_url;
  if (url.ends_with('/')) url.pop_back();
  const bool is_origin =
      (MatchesGlob("https://?*", url) || MatchesGlob("http://?*", url)) && std::ranges::count(url, '/') == 2;
  KILN_RETURN_IF_ERROR(Require(url.empty() || (is_origin && Printable(url) == url),
                               "--public-url must be like https://render.example, with no path"));
  if (!tls_.key.empty()) settings_.tls = tls_;
  return Require(!settings_.is_exposed() || settings_.tls || settings_.insecure,
                 "beyond loopback the daemon needs TLS and tokens; give --tls-cert and --tls-key and run "
                 "`kiln token create`, or "
                 "on a network that you trust, add --insecure");
}

absl::Status ServeFlags::ReadLimits() {
  KILN_RETURN_IF_ERROR(RequireRange("--workers", settings_.workers, 0, 256));
  KILN_RETURN_IF_ERROR(RequireRange("--keep-days", keep_days_.value_or(1), 1e-5, 36'500));
  KILN_RETURN_IF_ERROR(RequireRange("--max-size", max_size_gib_.value_or(1), 1e-6, 1e9));
  KILN_RETURN_IF_ERROR(RequireRange("--max-upload", max_upload_mib_.value_or(1), 1e-3,
                                    double{limits::kBlobBytes} / kMebibyte));
  KILN_RETURN_IF_ERROR(RequireRange("--max-files", settings_.limits.files, 1, limits::kFilesPerTree));
  KILN_RETURN_IF_ERROR(RequireRange("--max-queued", settings_.max_queued, 1, INT32_MAX));
  if (keep_days_) settings_.retention.keep_ms = static_cast<int64_t>(*keep_days_ * 24 * 3'600'000);
  if (max_size_gib_) settings_.retention.max_bytes = static_cast<int64_t>(*max_size_gib_ * 1024 * kMebibyte);
  if (max_upload_mib_) settings_.limits.upload_bytes = static_cast<uint64_t>(*max_upload_mib_ * kMebibyte);
  return RequireRange("--max-rate", settings_.limits.requests_per_second, 1, 1e9);
}

absl::StatusOr<ServeSettings> ServeFlags::Read() {
  KILN_RETURN_IF_ERROR(settings_.storage.Check());
  KILN_RETURN_IF_ERROR(ReadNetwork());
  KILN_RETURN_IF_ERROR(ReadLimits());
  return settings_;
}

}  // namespace kiln
