// The Jobs service as JSON, in protobuf's mapping with the protos' own field names.
#include <google/protobuf/util/json_util.h>

#include <charconv>

#include "base/digest.h"
#include "formats/document/json_writer.h"
#include "service/daemon/job_requests.h"
#include "service/messages.h"
#include "service/web/replies.h"
#include "service/web/site.h"

namespace kiln {
namespace {

using google::protobuf::Message;
using httplib::Request;
using httplib::Response;

std::string JsonOf(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = options.preserve_proto_field_names = true;
  std::string text;
  return google::protobuf::util::MessageToJsonString(message, &text, options).ok() ? text : "{}";
}
std::string JsonOf(const JsonValue& value) { return value.Text(); }

// From the request's body, or else from its query.
template <typename Parsed>
absl::StatusOr<Parsed> Parse(const Request& request) {
  if (!request.body.empty() && request.target.find('?') != std::string::npos)
    return absl::InvalidArgumentError("this request has both a body and a query; give one of them");
  JsonValue query = JsonValue::Object();
  for (const auto& [name, value] : request.params) query.Set(name, value);
  Parsed parsed;
  const auto status = google::protobuf::util::JsonStringToMessage(
      request.body.empty() ? query.Text() : request.body, &parsed);
  if (status.ok()) return parsed;
  return absl::InvalidArgumentError("this is not a " + parsed.GetTypeName() + ": " +
                                    std::string(status.message()));
}

// The same for one whose path has a job's id.
template <typename Parsed>
absl::StatusOr<Parsed> ParseWithId(const Request& request) {
  KILN_ASSIGN_OR_RETURN(Parsed parsed, Parse<Parsed>(request));
  parsed.set_id(request.matches[1]);
  return parsed;
}

template <typename Work>
void Answer(const Site& site, const Request& request, Response& response, const Work& work) {
  response.set_header("Cache-Control", "no-store");
  const absl::StatusOr<Caller> caller = site.daemon.gate.AdmitAtRate(
      request.get_header_value("Authorization"), v1::ROLE_CLIENT, request.remote_addr);
  if (!caller.ok()) return Refuse(response, caller.status());
  const auto result = work(request, *caller);
  if (!result.ok()) return Refuse(response, result.status());
  // So that a browser whose clock is wrong still tells how long a job has taken.
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  response.set_header("Kiln-Unix-Ms", std::to_string(now / std::chrono::milliseconds(1)));
  response.set_content(JsonOf(*result), "application/json");
}

absl::StatusOr<v1::Blob> Upload(const Site& site, const Request& request, const Caller& caller,
                                const httplib::ContentReader& body) {
  KILN_RETURN_IF_ERROR(
      Require(!request.is_multipart_form_data(), "send the file's own bytes, and not a form"));
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(site.scratch));
  Hasher hasher;
  v1::Blob blob;
  absl::Status status;
  const bool is_whole = body([&](const char* data, size_t size) {
    hasher.Add({data, size});
    blob.set_size_bytes(blob.size_bytes() + size);
    status = site.daemon.gate.CheckUploadSize(caller, "the file", blob.size_bytes());
    if (status.ok()) status = file.Append({data, size});
    return status.ok();
  });
  KILN_RETURN_IF_ERROR(status);
  KILN_RETURN_IF_ERROR(Require(is_whole, "the upload was cut short"));
  KILN_RETURN_IF_ERROR(file.Close());
  blob.set_sha256(hasher.Finish());
  const IncomingBlob incoming{blob, [&](const ChunkSink& sink) { return ReadChunks(file.path(), sink); }};
  KILN_RETURN_IF_ERROR(site.daemon.blobs.Write({&incoming, 1}));
  return blob;
}

absl::StatusOr<JsonValue> Welcome(const DaemonParts& daemon, const Caller& caller) {
  return JsonValue::Object({{"version", DescribeServer(daemon).version()},
                            {"name", caller.name},
                            {"role", NameOf(caller.role)},
                            {"max_upload_bytes", daemon.gate.limits().upload_bytes}});
}

template <typename Work>
httplib::Server::Handler HandlerOf(const Site& site, Work work) {
  return [&site, work](const Request& request, Response& response) { Answer(site, request, response, work); };
}

void AddReading(httplib::Server& server, const Site& site) {
  Queue& queue = site.daemon.queue;
  const auto get = [&](const std::string& route, auto work) {
    server.Get("/api/" + route, HandlerOf(site, work));
  };
  get("me", [&site](const Request&, const Caller& caller) { return Welcome(site.daemon, caller); });
  get("server", [&site](const Request&, const Caller&) {
    return absl::StatusOr<v1::Server>(DescribeServer(site.daemon));
  });
  get("kinds", [&site](const Request&, const Caller&) {
    return absl::StatusOr<v1::ListKindsResponse>(DescribeKinds(site.daemon));
  });
  get("workers", [&queue](const Request&, const Caller&) { return queue.ListWorkers(); });
  get("jobs", [&queue](const Request& request, const Caller&) -> absl::StatusOr<v1::ListJobsResponse> {
    KILN_ASSIGN_OR_RETURN(const auto parsed, Parse<v1::ListJobsRequest>(request));
    return queue.List(parsed);
  });
  get("jobs/([^/]+)",
      [&queue](const Request& request, const Caller&) { return queue.Get(request.matches[1]); });
  get("jobs/([^/]+)/results",
      [&queue](const Request& request, const Caller&) -> absl::StatusOr<v1::ListResultsResponse> {
        KILN_ASSIGN_OR_RETURN(const auto parsed, ParseWithId<v1::ListResultsRequest>(request));
        return queue.ListResults(parsed);
      });
  get("jobs/([^/]+)/logs",
      [&queue](const Request& request, const Caller&) -> absl::StatusOr<v1::ReadLogsResponse> {
        KILN_ASSIGN_OR_RETURN(const auto parsed, ParseWithId<v1::ReadLogsRequest>(request));
        return queue.ReadLogs(parsed);
      });
  get("jobs/([^/]+)/ticket",
      [&site](const Request& request, const Caller& caller) -> absl::StatusOr<JsonValue> {
        KILN_ASSIGN_OR_RETURN(const v1::Job job, site.daemon.queue.Get(request.matches[1]));
        return JsonValue::Object({{"ticket", site.daemon.gate.TicketFor(caller, job.id())}});
      });
}

void AddChanging(httplib::Server& server, const Site& site) {
  const DaemonParts& daemon = site.daemon;
  const auto post = [&](const std::string& route, auto work) {
    server.Post("/api/" + route, HandlerOf(site, work));
  };
  post("jobs", [&daemon](const Request& request, const Caller& caller) -> absl::StatusOr<v1::Job> {
    KILN_ASSIGN_OR_RETURN(auto parsed, Parse<v1::SubmitJobRequest>(request));
    return SubmitJobFor(caller, std::move(parsed), daemon);
  });
  post("jobs/([^/]+)/cancel", [&daemon](const Request& request, const Caller& caller) {
    return CancelJobFor(caller, request.matches[1], daemon);
  });
  post("jobs/([^/]+)/retry", [&daemon](const Request& request, const Caller& caller) {
    return RetryJobFor(caller, request.matches[1], daemon);
  });
  post("jobs/([^/]+)/priority",
       [&daemon](const Request& request, const Caller& caller) -> absl::StatusOr<v1::Job> {
         KILN_ASSIGN_OR_RETURN(const auto parsed, ParseWithId<v1::SetJobPriorityRequest>(request));
         return SetJobPriorityFor(caller, parsed, daemon);
       });
  server.Post(
      kUploadRoute, [&site](const Request& request, Response& response, const httplib::ContentReader& body) {
        Answer(site, request, response,
               [&](const Request&, const Caller& caller) { return Upload(site, request, caller, body); });
      });
}

}  // namespace

void AddApiRoutes(httplib::Server& server, const Site& site) {
  AddReading(server, site);
  AddChanging(server, site);
}

}  // namespace kiln
