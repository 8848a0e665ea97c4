// Signed requests to one bucket of S3, or of a server that speaks it.
#pragma once

#include <deque>
#include <future>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/non_copyable.h"
#include "service/store/aws_credentials.h"

namespace kiln {

struct S3Options {
  // Reads "s3://bucket/prefix", the AWS_* variables and the profile. The other two override those unless
  // empty.
  static absl::StatusOr<S3Options> FromEnvironment(const std::string& url, const std::string& endpoint,
                                                   const std::string& addressing = "");

  std::string bucket;
  // The prefix is empty, or ends with a slash.
  std::string prefix;
  // The endpoint is empty for AWS itself.
  std::string endpoint;
  std::string region;
  // Whether the bucket is named in the host, and not in the path.
  bool is_virtual_host = false;
  std::string ca_file;
  // A larger blob goes up in parts of this size, as one request may carry only 5 GiB.
  uint64_t part_bytes = uint64_t{64} << 20;
  // Once this is set, requests are not repeated, and a slow one is given up.
  std::stop_token stop;
};

struct S3Request {
  const char* method = "GET";
  // The object's key, without the prefix. With none, the request is about the bucket.
  std::string key;
  // The query must be sorted and encoded, with an = after every name, as libcurl signs it as it stands.
  std::string query;
  std::string_view body;
  // If not empty, the first and last bytes that are wanted, as in "0-99".
  std::string range;
};

struct S3Response {
  std::string body;
  std::string etag;
  int64_t content_bytes = -1;
  // Whether the body is only the range that was asked for. One that starts past the end is empty.
  bool is_partial = false;
};

// Sends requests over a bounded pool of connections, at which they take turns. Safe to call from any thread.
class S3Client : NonCopyable {
 public:
  static constexpr size_t kMostConnections = 64;

  explicit S3Client(S3Options options);
  ~S3Client();

  const S3Options& options() const { return options_; }
  // Sends a request, with retries. It follows the bucket to its own region.
  // A missing key gives NotFound. Any other refusal gives Unavailable, since
  // it is no fault of the caller's.
  absl::StatusOr<S3Response> Send(const S3Request& request);

 private:
  void* Borrow();
  void GiveBack(void* handle);
  std::string UrlOf(const S3Request& request, const std::string& region) const;
  std::string region();
  // Returns whether the answer says that the bucket is in another region, which is then taken up.
  bool FollowRegion(const AwsResponse& response, const std::string& asked);
  absl::StatusOr<S3Response> SendOnce(const S3Request& request, bool& may_repeat);

  const S3Options options_;
  AwsCredentials credentials_;
  std::mutex mutex_;
  std::string region_;
  // The libcurl handles that are not in use, each with its open connection.
  std::vector<void*> idle_handles_;
  size_t handles_ = 0;
  // The requests that wait for a handle, in order of arrival.
  std::deque<std::promise<void*>> waiting_;
};

}  // namespace kiln
