#include "service/daemon/serve_flags.h"

#include "base/text.h"

namespace kiln {

std::vector<Flag> ServeFlags::Flags() {
  std::vector<Flag> flags;
  storage.AddDatabaseFlags(flags);
  storage.AddBlobFlags(flags);
  flags.insert(
      flags.end(),
      {{"--listen", "HOST:PORT", "For gRPC. Port 0 takes a free one (default 127.0.0.1:7480)", &listen_},
       {"--http", "HOST:PORT", "For the dashboard (default: the port after gRPC's)", &http_text_},
       {"--public-url", "URL",
        "Where others reach the dashboard, as behind a proxy. Jobs' links start with it", &public_url},
       {"--workers", "N", "Local workers, 0 for none (default: one per two cores, up to 4)", &workers},
       {"--tls-cert", "FILE", "The certificate chain for both ports, in PEM", &tls_files_.certificate},
       {"--tls-key", "FILE", "Its private key", &tls_files_.key},
       {"--insecure", "", "Allow an address beyond loopback without TLS or tokens", &insecure},
       {"--keep-days", "D", "How long finished jobs and unused results stay (default 30)", &keep_days_},
       {"--max-size", "GIB", "Past this much in files, the oldest finished jobs go (default: no limit)",
        &max_size_gib_},
       {"--max-upload", "MIB", "The largest file that a client may send (default 16384)", &max_upload_mib_},
       {"--max-files", "N", "The most inputs of one job (default 100000)", &limits.files},
       {"--max-queued", "N", "The most unfinished jobs of one owner (default 10000)", &max_queued},
       {"--max-rate", "N", "The most requests a second from one client (default 1000)",
        &limits.requests_per_second},
       {"--log-format", "text|json", "With json, each line of the log is an object", &log_format}});
  return flags;
}

absl::Status ServeFlags::ReadNetwork() {
  KILN_ASSIGN_OR_RETURN(grpc, Address::Parse(listen_));
  http = {grpc.host, grpc.port == 0 ? 0 : (grpc.port + 1) % 65536};
  if (needs_http()) {
    KILN_ASSIGN_OR_RETURN(http, Address::Parse(http_text_));
  }
  KILN_RETURN_IF_ERROR(Require(tls_files_.certificate.empty() == tls_files_.key.empty(),
                               "give both --tls-cert and --tls-key"));
  std::string& url = public_url;
  if (url.ends_with('/')) url.pop_back();
  const bool is_origin =
      (MatchesGlob("https://?*", url) || MatchesGlob("http://?*", url)) && std::ranges::count(url, '/') == 2;
  KILN_RETURN_IF_ERROR(Require(url.empty() || (is_origin && Printable(url) == url),
                               "--public-url must be like https://render.example, with no path"));
  if (!tls_files_.key.empty()) tls = tls_files_;
  return Require(!is_exposed() || tls || insecure,
                 "beyond loopback the daemon needs TLS and tokens; give --tls-cert and --tls-key and run "
                 "`kiln token create`, or on a network that you trust, add --insecure");
}

absl::Status ServeFlags::ReadLimits() {
  KILN_RETURN_IF_ERROR(RequireRange("--workers", workers, 0, 256));
  KILN_RETURN_IF_ERROR(RequireRange("--keep-days", keep_days_.value_or(1), 1e-5, 36'500));
  KILN_RETURN_IF_ERROR(RequireRange("--max-size", max_size_gib_.value_or(1), 1e-6, 1e9));
  KILN_RETURN_IF_ERROR(RequireRange("--max-upload", max_upload_mib_.value_or(1), 1e-3,
                                    double{limits::kBlobBytes} / kMebibyte));
  KILN_RETURN_IF_ERROR(RequireRange("--max-files", limits.files, 1, limits::kFilesPerTree));
  KILN_RETURN_IF_ERROR(RequireRange("--max-queued", max_queued, 1, INT32_MAX));
  if (keep_days_) retention.keep_ms = static_cast<int64_t>(*keep_days_ * 24 * 3'600'000);
  if (max_size_gib_) retention.max_bytes = static_cast<int64_t>(*max_size_gib_ * 1024 * kMebibyte);
  if (max_upload_mib_) limits.upload_bytes = static_cast<uint64_t>(*max_upload_mib_ * kMebibyte);
  return RequireRange("--max-rate", limits.requests_per_second, 1, 1e9);
}

absl::Status ServeFlags::Check() {
  KILN_RETURN_IF_ERROR(storage.Check());
  KILN_RETURN_IF_ERROR(ReadNetwork());
  return ReadLimits();
}

}  // namespace kiln
