// One HTTP request to a service of AWS's, through libcurl.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"

namespace kiln {

struct AwsKeys {
  bool operator==(const AwsKeys&) const = default;

  std::string id;
  std::string secret;
  std::string session_token;
};

struct AwsRequest {
  const char* method = "GET";
  std::string url;
  // Each is like "Name: value".
  std::vector<std::string> headers;
  std::string_view body;
  // If not empty, the first and last bytes that are wanted, as in "0-99".
  std::string range;
  // If set, it is signed with these for the scope, such as "eu-west-1:s3".
  std::optional<AwsKeys> keys;
  std::string scope;
  std::string ca_file;
  // It is for a service of this machine's own, which no proxy could reach, and which answers at once if it is
  // there.
  bool is_local = false;
  // Once this is set, a slow request is given up.
  std::stop_token stop;
};

struct AwsResponse {
  int status = 0;
  std::string body;
  std::string etag;
  std::string bucket_region;
  int64_t content_bytes = -1;
};

// Sends the request on a libcurl handle, which keeps its connection, or else on one of its own. Any answer is
// a success, and Unavailable means that there was none.
absl::StatusOr<AwsResponse> SendToAws(const AwsRequest& request, void* handle = nullptr);

// Returns the text of the first element with that name, or "".
std::string XmlText(const std::string& xml, const std::string& element);

}  // namespace kiln
