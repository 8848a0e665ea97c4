// The Jobs service as JSON, in protobuf's mapping with the protos' own field names.
#include <google/protobuf/util/json_util.h>

#include <thread>

#include "base/text.h"
#include "formats/document/json_writer.h"
#include "service/daemon/job_requests.h"
#include "service/messages.h"
#include "service/web/replies.h"
#include "service/web/site.h"
#include "service/web/upload.h"

namespace kiln {
namespace {

using google::protobuf::Message;
using httplib::Request;
using httplib::Response;

// The largest file that a browser may read back in order to edit it.
constexpr size_t kMostEditedBytes = 8 << 20;

std::string JsonOf(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = options.preserve_proto_field_names = true;
  std::string text;
  return google::protobuf::util::MessageToJsonString(message, &text, options).ok() ? text : "{}";
}
std::string JsonOf(const JsonValue& value) { return value.Text(); }

// Parses a message from the request's body, or else from its query.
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

// Wraps `work(message, caller)`, so that it gets the parsed request. A message's id comes from the path.
template <typename Parsed, typename Work>
auto Parsing(Work work) {
  return [work](const Request& request, const Caller& caller) -> decltype(work(Parsed(), caller)) {
    KILN_ASSIGN_OR_RETURN(Parsed parsed, Parse<Parsed>(request));
    if constexpr (requires { &Parsed::id; }) parsed.set_id(request.matches[1]);
    return work(std::move(parsed), caller);
  };
}

absl::StatusOr<Caller> AdmitClient(const Site& site, const Request& request, Response& response) {
  response.set_header("Cache-Control", "no-store");
  return site.daemon.gate.AdmitAtRate(request.get_header_value("Authorization"), v1::ROLE_CLIENT,
                                      request.remote_addr);
}

template <typename Work>
void Answer(const Site& site, const Request& request, Response& response, const Work& work) {
  const absl::StatusOr<Caller> caller = AdmitClient(site, request, response);
  if (!caller.ok()) return Refuse(response, caller.status());
  const auto result = work(request, *caller);
  result.ok() ? response.set_content(JsonOf(*result), "application/json") : Refuse(response, result.status());
}

// Returns the job as soon as it has finished, or else after a second.
absl::StatusOr<v1::Job> AwaitEnd(Queue& queue, const std::string& id) {
  using std::chrono::steady_clock;
  const steady_clock::time_point deadline = steady_clock::now() + std::chrono::seconds(1);
  while (true) {
    const uint64_t changes = queue.job_changes().count();
    KILN_ASSIGN_OR_RETURN(v1::Job job, queue.Get(id));
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
    if (IsFinished(job.state()) || left.count() <= 0) return job;
    // A busy farm changes thousands of times a second.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    queue.job_changes().WaitPast(changes, left);
  }
}

void SendInput(const Site& site, const Request& request, Response& response) {
  const absl::Status admitted = AdmitClient(site, request, response).status();
  if (!admitted.ok()) return Refuse(response, admitted);
  std::string bytes;
  const absl::Status read = site.daemon.blobs.Read(request.matches[1], [&](std::string_view chunk) {
    bytes += chunk;
    return Require(bytes.size() <= kMostEditedBytes, "the file is over " + ByteSize(kMostEditedBytes));
  });
  read.ok() ? response.set_content(bytes, "application/octet-stream") : Refuse(response, read);
}

absl::StatusOr<JsonValue> DescribeCaller(const DaemonParts& daemon, const Caller& caller) {
  return JsonValue::Object({{"version", DescribeServer(daemon).version()},
                            {"name", caller.name},
                            {"role", NameOf(caller.role)},
                            {"max_upload_bytes", daemon.gate.limits().upload_bytes}});
}

template <typename Work>
httplib::Server::Handler HandlerOf(const Site& site, Work work) {
  return [&site, work](const Request& request, Response& response) { Answer(site, request, response, work); };
}

void AddGetRoutes(httplib::Server& server, const Site& site) {
  Queue& queue = site.daemon.queue;
  const auto get = [&](const std::string& route, auto work) {
    server.Get("/api/" + route, HandlerOf(site, work));
  };
  get("me", [&site](const Request&, const Caller& caller) { return DescribeCaller(site.daemon, caller); });
  get("server", [&site](const Request&, const Caller&) {
    return absl::StatusOr<v1::Server>(DescribeServer(site.daemon));
  });
  get("kinds", [&site](const Request&, const Caller&) {
    return absl::StatusOr<v1::ListKindsResponse>(DescribeKinds(site.daemon));
  });
  server.Get("/api/blobs/([0-9a-f]{64})",
             [&site](const Request& request, Response& response) { SendInput(site, request, response); });
  get("uploads/([^/]+)", [&site](const Request& request, const Caller& caller) {
    return DescribeUpload(site, request.matches[1], caller);
  });
  get("workers", [&queue](const Request&, const Caller&) { return queue.ListWorkers(); });
  get("jobs",
      Parsing<v1::ListJobsRequest>([&queue](const auto& query, const Caller&) { return queue.List(query); }));
  get("jobs/([^/]+)",
      [&queue](const Request& request, const Caller&) { return queue.Get(request.matches[1]); });
  get("jobs/([^/]+)/end",
      [&queue](const Request& request, const Caller&) { return AwaitEnd(queue, request.matches[1]); });
  get("jobs/([^/]+)/command", [&site](const Request& request, const Caller&) {
    return CommandLineOfJob(request.matches[1], site.daemon);
  });
  get("jobs/([^/]+)/results", Parsing<v1::ListResultsRequest>([&queue](const auto& query, const Caller&) {
        return queue.ListResults(query);
      }));
  get("jobs/([^/]+)/logs", Parsing<v1::ReadLogsRequest>(
                               [&queue](const auto& query, const Caller&) { return queue.ReadLogs(query); }));
  get("jobs/([^/]+)/ticket",
      [&site](const Request& request, const Caller& caller) -> absl::StatusOr<JsonValue> {
        KILN_ASSIGN_OR_RETURN(const v1::Job job, site.daemon.queue.Get(request.matches[1]));
        return JsonValue::Object({{"ticket", site.daemon.gate.TicketFor(caller, job.id())}});
      });
}

void AddPostRoutes(httplib::Server& server, const Site& site) {
  const DaemonParts& daemon = site.daemon;
  const auto post = [&](const std::string& route, auto work) {
    server.Post("/api/" + route, HandlerOf(site, work));
  };
  post("jobs", Parsing<v1::SubmitJobRequest>([&daemon](auto query, const Caller& caller) {
         return SubmitJobFor(caller, std::move(query), daemon);
       }));
  post("blobs/missing",
       Parsing<v1::FindMissingBlobsRequest>([&daemon](const auto& query, const Caller& caller) {
         return FindMissingFor(daemon, caller, query);
       }));
  post("jobs/([^/]+)/cancel", [&daemon](const Request& request, const Caller& caller) {
    return CancelJobFor(caller, request.matches[1], daemon);
  });
  post("jobs/([^/]+)/retry", [&daemon](const Request& request, const Caller& caller) {
    return RetryJobFor(caller, request.matches[1], daemon);
  });
  post("jobs/([^/]+)/priority",
       Parsing<v1::SetJobPriorityRequest>([&daemon](const auto& query, const Caller& caller) {
         return SetJobPriorityFor(caller, query, daemon);
       }));
  server.Post(kUploadRoute,
              [&site](const Request& request, Response& response, const httplib::ContentReader& body) {
                Answer(site, request, response, [&](const Request&, const Caller& caller) {
                  return ReceiveUpload(site, request, caller, body);
                });
              });
}

}  // namespace

void AddApiRoutes(httplib::Server& server, const Site& site) {
  AddGetRoutes(server, site);
  AddPostRoutes(server, site);
}

}  // namespace kiln
