#include "service/store/aws_http.h"

#include <curl/curl.h>

#include <chrono>
#include <memory>

#include "formats/document/xml.h"
#include "service/store/aws_profiles.h"

namespace kiln {
namespace {

using Long = long;  // NOLINT(google-runtime-int): libcurl's options are of this type.
using Headers = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

size_t AppendTo(char* data, size_t /*one*/, size_t size, void* body) {
  static_cast<std::string*>(body)->append(data, size);
  return size;
}

struct Attempt {
  std::stop_token stop;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

// Without this, a silent server would keep a daemon from stopping for minutes.
int ShouldGiveUp(void* data, curl_off_t /*to_receive*/, curl_off_t /*received*/, curl_off_t /*to_send*/,
                 curl_off_t /*sent*/) {
  const auto& [stop, start] = *static_cast<const Attempt*>(data);
  return stop.stop_requested() && std::chrono::steady_clock::now() - start > std::chrono::seconds(2) ? 1 : 0;
}

Headers HeadersOf(const AwsRequest& request) {
  curl_slist* list = nullptr;
  for (const std::string& header : request.headers) list = curl_slist_append(list, header.c_str());
  if (request.keys && !request.keys->session_token.empty())
    list = curl_slist_append(list, ("x-amz-security-token: " + request.keys->session_token).c_str());
  return {list, curl_slist_free_all};
}

std::string HeaderOf(CURL* handle, const char* name) {
  curl_header* header = nullptr;
  return curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

void Configure(CURL* handle, const AwsRequest& request) {
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  if (request.keys) {
    curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, ("aws:amz:" + request.scope).c_str());
    curl_easy_setopt(handle, CURLOPT_USERNAME, request.keys->id.c_str());
    curl_easy_setopt(handle, CURLOPT_PASSWORD, request.keys->secret.c_str());
  }
  if (!request.ca_file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, request.ca_file.c_str());
  if (!request.range.empty()) curl_easy_setopt(handle, CURLOPT_RANGE, request.range.c_str());
  // Otherwise http_proxy would capture even requests to this machine.
  const std::string unproxied = FirstVariable({"no_proxy", "NO_PROXY"}) + ",127.0.0.1,localhost";
  curl_easy_setopt(handle, CURLOPT_NOPROXY, request.is_local ? "*" : unproxied.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, Long{1});
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, Long{5});
  curl_easy_setopt(handle, CURLOPT_TIMEOUT, Long{request.is_local ? 2 : 0});
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, Long{1});
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, Long{45});
  curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, Long{512} * 1024);
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method);
  const std::string_view method = request.method;
  if (method == "HEAD") curl_easy_setopt(handle, CURLOPT_NOBODY, Long{1});
  if (method != "PUT" && method != "POST") return;
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
  curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
}

}  // namespace

absl::StatusOr<AwsResponse> SendToAws(const AwsRequest& request, CURL* handle) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> own(
      handle == nullptr ? curl_easy_init() : nullptr, curl_easy_cleanup);
  if (own) handle = own.get();
  Configure(handle, request);
  const Headers headers = HeadersOf(request);
  AwsResponse response;
  Attempt attempt{request.stop};
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &AppendTo);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &ShouldGiveUp);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &attempt);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, Long{0});
  if (const CURLcode outcome = curl_easy_perform(handle); outcome != CURLE_OK)
    return absl::UnavailableError(curl_easy_strerror(outcome));
  Long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &response.content_bytes);
  response.status = static_cast<int>(status);
  response.etag = HeaderOf(handle, "ETag");
  response.bucket_region = HeaderOf(handle, "x-amz-bucket-region");
  return response;
}

std::string XmlText(const std::string& xml, const std::string& element) {
  std::string text;
  const auto take = [&](std::span<const XmlElement> path) {
    if (text.empty() && path.back().name == element) text = path.back().text;
    return absl::OkStatus();
  };
  // A slow request's answer may start with keep-alive spaces. A proxy's answer may not be XML at all.
  VisitXml(xml.substr(std::min(xml.find('<'), xml.size())), take).IgnoreError();
  return text;
}

}  // namespace kiln
