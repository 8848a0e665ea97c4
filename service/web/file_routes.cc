// Serves a job's files, zip and latest frame. Paths start with a ticket, as media elements can send no token.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <mutex>

#include "service/queue/all_results.h"
#include "service/web/replies.h"
#include "service/web/site.h"
#include "service/web/zip.h"

namespace kiln {
namespace {

using httplib::Request;
using httplib::Response;

// A job's page gets an origin of its own, so it can neither read the dashboard's token nor call as it.
constexpr const char* kSandbox =
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self'; frame-ancestors 'self'";

// Remembers the files of the last few jobs that succeeded, since one page asks for many.
class Listings {
 public:
  absl::StatusOr<std::shared_ptr<const BlobsByPath>> Of(const std::string& id, Queue& queue) {
    KILN_ASSIGN_OR_RETURN(const v1::Job job, queue.Get(id));
    // Until a job starts over, its files change only as more tasks succeed.
    const std::string key = fmt::format("{} {} {}", job.id(), job.started_unix_ms(), job.tasks().succeeded());
    if (auto known = Find(key)) return known;
    const auto files = std::make_shared<BlobsByPath>();
    KILN_ASSIGN_OR_RETURN(const v1::ListResultsResponse results, ListAllResults(queue, id));
    for (const v1::File& file : results.files()) (*files)[file.path()] = file.blob();
    const std::lock_guard lock(mutex_);
    if (latest_.size() == kKept) latest_.pop_back();
    return latest_.emplace_front(key, files).second;
  }

 private:
  using Listing = std::pair<std::string, std::shared_ptr<const BlobsByPath>>;
  static constexpr size_t kKept = 8;

  std::shared_ptr<const BlobsByPath> Find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(latest_, key, &Listing::first);
    return found == latest_.end() ? nullptr : found->second;
  }

  std::mutex mutex_;
  std::deque<Listing> latest_;
};

struct Span {
  uint64_t first;
  uint64_t bytes;
};

// Parses a Range header. Returns nothing unless it has exactly one range, which is empty if outside the file.
std::optional<Span> RangeOf(const std::string& header, uint64_t size) {
  constexpr std::string_view kUnit = "bytes=";
  const size_t dash = header.find('-');
  if (!header.starts_with(kUnit) || dash == std::string::npos || header.find(',') != std::string::npos)
    return std::nullopt;
  uint64_t first = UINT64_MAX;
  uint64_t last = UINT64_MAX;
  std::from_chars(&header[kUnit.size()], &header[dash], first);
  std::from_chars(header.data() + dash + 1, header.data() + header.size(), last);
  if (dash == kUnit.size()) return Span{size - std::min(last, size), std::min(last, size)};
  return first >= size || last < first ? Span{0, 0} : Span{first, std::min(last, size - 1) - first + 1};
}

ChunkSink SinkOf(httplib::DataSink& client) {
  return [&client](std::string_view chunk) {
    return client.write(chunk.data(), chunk.size()) ? absl::OkStatus()
                                                    : absl::CancelledError("the client has gone");
  };
}

void SendBlob(const Request& request, const v1::Blob& blob, BlobStore& blobs, Response& response) {
  const std::string tag = '"' + blob.sha256() + '"';
  response.set_header("ETag", tag);
  response.set_header("Accept-Ranges", "bytes");
  response.set_header("Cache-Control", "private, no-cache");
  response.status = request.get_header_value("If-None-Match") == tag ? 304 : 200;
  if (response.status == 304) return;
  const bool is_same = !request.has_header("If-Range") || request.get_header_value("If-Range") == tag;
  const std::optional<Span> range =
      is_same ? RangeOf(request.get_header_value("Range"), blob.size_bytes()) : std::nullopt;
  const Span span = range.value_or(Span{0, blob.size_bytes()});
  if (range) {
    response.status = span.bytes > 0 ? 206 : 416;
    const std::string part =
        span.bytes > 0 ? fmt::format("{}-{}", span.first, span.first + span.bytes - 1) : "*";
    response.set_header("Content-Range", fmt::format("bytes {}/{}", part, blob.size_bytes()));
  }
  if (span.bytes == 0) return;
  response.set_content_provider(
      span.bytes, MediaTypeOf(request.path), [&blobs, span, blob](size_t, size_t, httplib::DataSink& client) {
        const bool is_whole = span.bytes == blob.size_bytes();
        return (is_whole ? blobs.Read(blob.sha256(), SinkOf(client))
                         : blobs.ReadPart(blob.sha256(), span.first, span.bytes, SinkOf(client)))
            .ok();
      });
}

class FileRoutes {
 public:
  explicit FileRoutes(const DaemonParts& daemon) : daemon_(daemon) {}

  absl::Status File(const std::string& id, const Request& request, Response& response) {
    KILN_ASSIGN_OR_RETURN(const auto files, listings_.Of(id, daemon_.queue));
    const auto file = files->find(request.matches[2]);
    if (file == files->end()) return absl::NotFoundError("the job has no such file");
    SendBlob(request, file->second, daemon_.blobs, response);
    return absl::OkStatus();
  }

  absl::Status Zip(const std::string& id, const Request& /*request*/, Response& response) {
    KILN_ASSIGN_OR_RETURN(const auto files, listings_.Of(id, daemon_.queue));
    response.set_header("Content-Disposition", fmt::format("attachment; filename=\"kiln-{}.zip\"", id));
    const auto send = [this, files](size_t, httplib::DataSink& client) {
      if (!WriteZip(*files, daemon_.blobs, SinkOf(client)).ok()) return false;
      client.done();
      return true;
    };
    response.set_chunked_content_provider("application/zip", send);
    return absl::OkStatus();
  }

  absl::Status Frame(const std::string& id, const Request& /*request*/, Response& response) {
    KILN_ASSIGN_OR_RETURN(const std::string jpeg, daemon_.queue.Preview(id));
    response.set_header("Cache-Control", "no-store");
    response.status = jpeg.empty() ? 204 : 200;
    if (!jpeg.empty()) response.set_content(jpeg, "image/jpeg");
    return absl::OkStatus();
  }

 private:
  const DaemonParts& daemon_;
  Listings listings_;
};

}  // namespace

void AddFileRoutes(httplib::Server& server, const Site& site) {
  const auto routes = std::make_shared<FileRoutes>(site.daemon);
  for (const auto& [pattern, method] : {std::pair("/files/([^/]+)/(.+)", &FileRoutes::File),
                                        {"/zips/([^/]+)", &FileRoutes::Zip},
                                        {"/frames/([^/]+)", &FileRoutes::Frame}}) {
    server.Get(pattern, [&site, routes, send = method](const Request& request, Response& response) {
      response.set_header("Content-Security-Policy", kSandbox);
      const absl::StatusOr<std::string> id = site.daemon.gate.AdmitTicket(request.matches[1]);
      const absl::Status sent = id.ok() ? (*routes.*send)(*id, request, response) : id.status();
      if (!sent.ok()) Refuse(response, sent);
    });
  }
}

}  // namespace kiln
