#include "service/store/s3_client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "base/backoff.h"
#include "base/digest.h"
#include "base/text.h"
#include "service/store/aws_profiles.h"

namespace kiln {
namespace {

constexpr int kAttempts = 5;
constexpr std::string_view kUnreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~";

// A region becomes part of a host's name.
bool IsRegion(const std::string& text) {
  return !text.empty() &&
         text.find_first_not_of(kUnreserved.substr(0, kUnreserved.find('.'))) == std::string::npos;
}

}  // namespace

absl::StatusOr<S3Options> S3Options::FromEnvironment(const std::string& url, const std::string& endpoint,
                                                     const std::string& addressing) {
  KILN_ASSIGN_OR_RETURN(const AwsProfile profile, ReadAwsProfile());
  const auto either = [](const std::string& first, const std::string& second) {
    return first.empty() ? second : first;
  };
  std::string path = url.substr(std::strlen("s3://"));
  if (!path.ends_with('/')) path += '/';
  S3Options options{.bucket = path.substr(0, path.find('/')),
                    .prefix = path.substr(path.find('/') + 1),
                    .endpoint = either(endpoint, AwsEndpointOf(profile, "AWS_ENDPOINT_URL_S3")),
                    .region = AwsRegionOf(profile),
                    .ca_file = AwsCertificatesOf(profile)};
  KILN_RETURN_IF_ERROR(Require(profile["services"].empty() || !options.endpoint.empty(),
                               "Kiln does not read the AWS profile's `services`; give --s3-endpoint"));
  while (options.endpoint.ends_with('/')) options.endpoint.pop_back();
  const std::string style = either(addressing, either(profile["s3.addressing_style"], "auto"));
  KILN_RETURN_IF_ERROR(
      Require(style == "auto" || style == "path" || style == "virtual",
              "--s3-addressing and a profile's addressing_style must be auto, path or virtual"));
  // AWS's certificate does not cover a bucket with a dot in its name.
  options.is_virtual_host = style == "auto"
                                ? options.endpoint.empty() && options.bucket.find('.') == std::string::npos
                                : style == "virtual";
  // libcurl 7.88 signs other characters wrongly.
  const bool is_plain = path.find_first_not_of(fmt::format("{}/", kUnreserved)) == std::string::npos &&
                        path.find("//") == std::string::npos && path.find("./") == std::string::npos;
  KILN_RETURN_IF_ERROR(Require(is_plain && !options.bucket.empty(),
                               "--blobs must be like s3://bucket/prefix, of letters, digits and -_./"));
  KILN_RETURN_IF_ERROR(Require(options.endpoint.empty() || (options.endpoint.find('@') == std::string::npos &&
                                                            (options.endpoint.starts_with("http://") ||
                                                             options.endpoint.starts_with("https://"))),
                               "the S3 endpoint must be like https://host:port"));
  KILN_RETURN_IF_ERROR(Require(IsRegion(options.region), "the AWS region must be like eu-west-1"));
  return options;
}

S3Client::S3Client(S3Options options)
    : options_(std::move(options)), credentials_(options_.stop), region_(options_.region) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

S3Client::~S3Client() {
  for (CURL* handle : idle_handles_) curl_easy_cleanup(handle);
}

std::string S3Client::UrlOf(const S3Request& request, const std::string& region) const {
  std::string url = options_.endpoint.empty() ? fmt::format("https://s3.{}.{}", region, AwsDomainOf(region))
                                              : options_.endpoint;
  options_.is_virtual_host ? url.insert(url.find("://") + 3, options_.bucket + '.')
                           : url += '/' + options_.bucket;
  return fmt::format("{}/{}{}{}", url, request.key.empty() ? "" : options_.prefix + request.key,
                     request.query.empty() ? "" : "?", request.query);
}

std::string S3Client::region() {
  const std::lock_guard lock(mutex_);
  return region_;
}

bool S3Client::FollowRegion(const AwsResponse& response, const std::string& asked) {
  if (response.status / 100 != 3 && response.status != 400) return false;
  const std::string named =
      response.bucket_region.empty() ? XmlText(response.body, "Region") : response.bucket_region;
  if (!IsRegion(named) || named == asked) return false;
  const std::lock_guard lock(mutex_);
  region_ = named;
  return true;
}

absl::StatusOr<S3Response> S3Client::SendOnce(const S3Request& request, bool& may_repeat) {
  const auto failure = [&](const std::string& why) {
    return absl::UnavailableError(fmt::format("s3://{}/{}: {}", options_.bucket, options_.prefix, why));
  };
  const absl::StatusOr<AwsKeys> keys = credentials_.Get();
  if (!keys.ok()) return failure(MessageOf(keys.status()));
  const std::string asked = region();
  CURL* handle = Borrow();
  absl::StatusOr<AwsResponse> answer =
      SendToAws({.method = request.method,
                 .url = UrlOf(request, asked),
                 // AWS requires the hash, and libcurl 7.88 does not add it.
                 .headers = {"x-amz-content-sha256: " + DigestOf(request.body),
                             "Content-Type: application/octet-stream"},
                 .body = request.body,
                 .range = request.range,
                 .keys = *keys,
                 .scope = asked + ":s3",
                 .ca_file = options_.ca_file,
                 .stop = options_.stop},
                handle);
  GiveBack(handle);
  may_repeat = !answer.ok();
  if (!answer.ok()) return failure(MessageOf(answer.status()));
  const int status = answer->status;
  // The end of an upload in parts can fail after its 200, but an object may hold any text.
  const bool is_content = status / 100 == 2 && std::string_view(request.method) == "GET";
  const std::string code = is_content ? "" : XmlText(answer->body, "Code");
  if (status == 416) return S3Response{.is_partial = true};
  if (status == 404 && (code.empty() || code == "NoSuchKey")) return absl::NotFoundError(request.key);
  if (status / 100 == 2 && code.empty())
    return S3Response{std::move(answer->body), answer->etag, answer->content_bytes, status == 206};
  if (status == 400 || status == 403) credentials_.Distrust(*keys);
  const bool has_new_keys = (status == 400 || status == 403) && credentials_.Get().value_or(*keys) != *keys;
  may_repeat = FollowRegion(*answer, asked) || has_new_keys || status >= 500 || status == 429 ||
               code == "RequestTimeout" || code == "InternalError" || code == "ExpiredToken";
  return failure(fmt::format("{} gave {} {}", request.method, status, Printable(code, 100)));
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
    absl::StatusOr<S3Response> response = SendOnce(request, may_repeat);
    if (!may_repeat || attempt == kAttempts || options_.stop.stop_requested()) return response;
    std::this_thread::sleep_for(backoff.Next());
  }
}

}  // namespace kiln
