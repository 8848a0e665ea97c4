#include "service/web/replies.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "service/messages.h"

namespace kiln {
namespace {

int HttpStatusOf(const absl::Status& status) {
  if (absl::IsInvalidArgument(status)) return 400;
  if (absl::IsUnauthenticated(status)) return 401;
  if (absl::IsPermissionDenied(status)) return 403;
  if (absl::IsNotFound(status)) return 404;
  if (IsRefusal(status)) return 409;
  return status.GetPayload(kRetryAfterKey) ? 429 : 503;
}

}  // namespace

void Say(httplib::Response& response, int status, const std::string& text) {
  response.status = status;
  response.set_content(text + '\n', "text/plain; charset=utf-8");
}

void Refuse(httplib::Response& response, const absl::Status& status) {
  Say(response, HttpStatusOf(status), Printable(MessageOf(status)));
  if (response.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (response.status == 429) response.set_header("Retry-After", "1");
}

std::string MediaTypeOf(std::string_view path) {
  for (const auto& [ending, type] : {std::pair(".html", "text/html; charset=utf-8"),
                                     {".css", "text/css; charset=utf-8"},
                                     {".js", "text/javascript; charset=utf-8"},
                                     {".json", "application/json"},
                                     {".txt", "text/plain; charset=utf-8"},
                                     {".md", "text/plain; charset=utf-8"},
                                     {".csv", "text/plain; charset=utf-8"},
                                     {".svg", "image/svg+xml"},
                                     {".png", "image/png"},
                                     {".jpg", "image/jpeg"},
                                     {".gif", "image/gif"},
                                     {".webp", "image/webp"},
                                     {".mp4", "video/mp4"},
                                     {".webm", "video/webm"}}) {
    if (HasEnding(path, ending)) return type;
  }
  return "application/octet-stream";
}

}  // namespace kiln
