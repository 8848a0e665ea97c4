#include "service/store/s3_client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "base/backoff.h"
#include "base/digest.h"
#include "base/text.h"
#include "formats/document/xml.h"

namespace kiln {
namespace {

using Long = long;  // NOLINT(google-runtime-int): libcurl's options are of this type.
using Headers = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

constexpr int kAttempts = 5;
constexpr std::string_view kUnreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~";

// Returns the value of the first of those environment variables that is set.
std::string Variable(std::initializer_list<const char*> names, const std::string& fallback = "") {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return fallback;
}

Long StatusOf(CURL* handle) {
  Long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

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

Headers HeadersOf(const S3Options& options, const S3Request& request) {
  // AWS requires the hash, and libcurl does not add it.
  curl_slist* list = curl_slist_append(nullptr, ("x-amz-content-sha256: " + DigestOf(request.body)).c_str());
  list = curl_slist_append(list, "Content-Type: application/octet-stream");
  if (!options.session_token.empty())
    list = curl_slist_append(list, ("x-amz-security-token: " + options.session_token).c_str());
  return {list, curl_slist_free_all};
}

void Configure(CURL* handle, const S3Options& options, const S3Request& request) {
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", options.region).c_str());
  curl_easy_setopt(handle, CURLOPT_USERNAME, options.key_id.c_str());
  curl_easy_setopt(handle, CURLOPT_PASSWORD, options.secret.c_str());
  if (!options.ca_file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, options.ca_file.c_str());
  // Otherwise http_proxy would capture even requests to this machine.
  curl_easy_setopt(handle, CURLOPT_NOPROXY,
                   Variable({"no_proxy", "NO_PROXY"}).append(",127.0.0.1,localhost").c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, Long{1});
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, Long{5});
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

absl::StatusOr<S3Options> S3Options::FromEnvironment(const std::string& url, const std::string& endpoint) {
  std::string path = url.substr(std::strlen("s3://"));
  if (!path.ends_with('/')) path += '/';
  S3Options options{
      .bucket = path.substr(0, path.find('/')),
      .prefix = path.substr(path.find('/') + 1),
      .endpoint = endpoint.empty() ? Variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}) : endpoint,
      .region = Variable({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1"),
      .key_id = Variable({"AWS_ACCESS_KEY_ID"}),
      .secret = Variable({"AWS_SECRET_ACCESS_KEY"}),
      .session_token = Variable({"AWS_SESSION_TOKEN"}),
      .ca_file = Variable({"AWS_CA_BUNDLE"})};
  while (options.endpoint.ends_with('/')) options.endpoint.pop_back();
  // libcurl 7.88 signs other characters wrongly.
  const bool is_plain = path.find_first_not_of(fmt::format("{}/", kUnreserved)) == std::string::npos &&
                        path.find("//") == std::string::npos && path.find("./") == std::string::npos;
  KILN_RETURN_IF_ERROR(Require(is_plain && !options.bucket.empty(),
                               "--blobs must be like s3://bucket/prefix, of letters, digits and -_./"));
  KILN_RETURN_IF_ERROR(Require(options.endpoint.empty() || (options.endpoint.find('@') == std::string::npos &&
                                                            (options.endpoint.starts_with("http://") ||
                                                             options.endpoint.starts_with("https://"))),
                               "the S3 endpoint must be like https://host:port"));
  KILN_RETURN_IF_ERROR(
      Require(!options.key_id.empty() && !options.secret.empty(),
              "S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; set them for the daemon"));
  return options;
}

S3Client::S3Client(S3Options options) : options_(std::move(options)) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

S3Client::~S3Client() {
  for (CURL* handle : idle_handles_) curl_easy_cleanup(handle);
}

std::string S3Client::UrlOf(const S3Request& request) const {
  const std::string& bucket = options_.bucket;
  // AWS's certificate does not cover a bucket with a dot in its name.
  const std::string root = !options_.endpoint.empty() ? options_.endpoint + '/' + bucket
                           : bucket.find('.') == std::string::npos
                               ? fmt::format("https://{}.s3.{}.amazonaws.com", bucket, options_.region)
                               : fmt::format("https://s3.{}.amazonaws.com/{}", options_.region, bucket);
  return fmt::format("{}/{}{}{}{}", root, options_.prefix, request.key, request.query.empty() ? "" : "?",
                     request.query);
}

absl::StatusOr<S3Response> S3Client::SendOnce(CURL* handle, const S3Request& request,
                                              bool& may_repeat) const {
  Configure(handle, options_, request);
  const Headers headers = HeadersOf(options_, request);
  S3Response response;
  if (!request.range.empty()) curl_easy_setopt(handle, CURLOPT_RANGE, request.range.c_str());
  curl_easy_setopt(handle, CURLOPT_URL, UrlOf(request).c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &AppendTo);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &response.body);
  Attempt attempt{options_.stop};
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &ShouldGiveUp);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &attempt);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, Long{0});
  const CURLcode outcome = curl_easy_perform(handle);
  const Long status = StatusOf(handle);
  // The end of an upload in parts can fail after its 200, but an object may hold any text.
  const bool is_content = status / 100 == 2 && std::string_view(request.method) == "GET";
  const std::string code = is_content ? "" : XmlText(response.body, "Code");
  may_repeat = outcome != CURLE_OK || status >= 500 || status == 429 || code == "RequestTimeout" ||
               code == "InternalError";
  if (outcome == CURLE_OK && status == 416) return S3Response{.is_partial = true};
  if (outcome == CURLE_OK && status == 404 && (code.empty() || code == "NoSuchKey"))
    return absl::NotFoundError(request.key);
  if (outcome != CURLE_OK || status / 100 != 2 || !code.empty()) {
    return absl::UnavailableError(fmt::format(
        "s3://{}/{}: {}", options_.bucket, options_.prefix,
        outcome != CURLE_OK ? curl_easy_strerror(outcome)
                            : fmt::format("{} gave {} {}", request.method, status, Printable(code, 100))));
  }
  response.is_partial = status == 206;
  curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &response.content_bytes);
  if (curl_header* etag = nullptr; curl_easy_header(handle, "ETag", 0, CURLH_HEADER, -1, &etag) == CURLHE_OK)
    response.etag = etag->value;
  return response;
}

CURL* S3Client::Borrow() {
  std::unique_lock lock(mutex_);
  if (idle_handles_.empty() && handles_ < kMostConnections) {
    ++handles_;
    return curl_easy_init();
  }
  if (idle_handles_.empty()) {
    std::future<CURL*> turn = waiting_.emplace_back().get_future();
    lock.unlock();
    return turn.get();
  }
  CURL* handle = idle_handles_.back();
  idle_handles_.pop_back();
  return handle;
}

void S3Client::GiveBack(CURL* handle) {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) return idle_handles_.push_back(handle);
  waiting_.front().set_value(handle);
  waiting_.pop_front();
}

absl::StatusOr<S3Response> S3Client::Send(const S3Request& request) {
  Backoff backoff(std::chrono::milliseconds(100), std::chrono::seconds(2));
  for (int attempt = 1;; ++attempt) {
    bool may_repeat = false;
    CURL* handle = Borrow();
    absl::StatusOr<S3Response> response = SendOnce(handle, request, may_repeat);
    GiveBack(handle);
    if (!may_repeat || attempt == kAttempts || options_.stop.stop_requested()) return response;
    std::this_thread::sleep_for(backoff.Next());
  }
}

}  // namespace kiln
