#include "service/client/connection.h"

#include <fmt/core.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>

#include <atomic>
#include <stop_token>
#include <thread>

#include "kiln/v1/blobs.grpc.pb.h"
#include "kiln/v1/jobs.grpc.pb.h"
#include "kiln/v1/workers.grpc.pb.h"
#include "service/grpc_status.h"
#include "service/messages.h"

namespace kiln {
namespace {

using std::chrono::seconds;
using Clock = std::chrono::steady_clock;

constexpr seconds kCallDeadline{60};
// A stream is watched by keepalives, so its deadline only bounds a daemon that is alive but stuck.
constexpr seconds kStreamDeadline{3600};
constexpr seconds kFirstContact{2};
constexpr std::chrono::milliseconds kRetryPause{100};

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  // Otherwise http_proxy captures even 127.0.0.1.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

template <typename Request>
Request WithId(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

}  // namespace

class Connection::Calls {
 public:
  Calls(const std::string& address, seconds patience)
      : address_(address),
        patience_(patience),
        channel_(OpenChannel(address)),
        jobs(channel_),
        blobs(channel_),
        workers(channel_) {}

  // Repeats `attempt`, with a fresh context each time, for as long as an outage is within our patience.
  absl::Status Retry(seconds deadline, const std::function<absl::Status(grpc::ClientContext&)>& attempt) {
    Clock::time_point outage_start = Clock::now();
    while (true) {
      grpc::ClientContext context;
      context.set_deadline(std::chrono::system_clock::now() + deadline);
      const uint64_t answers_before = answers_;
      absl::Status status = attempt(context);
      if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) {
        NoteAnswer();
        return status;
      }
      if (answers_ != answers_before) outage_start = Clock::now();
      if (Clock::now() - outage_start >= (answers_ > 0 ? patience_ : std::min(patience_, kFirstContact))) {
        return Unreachable(status);
      }
      std::this_thread::sleep_for(kRetryPause);
    }
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(Stub& stub,
                                 grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request, const std::stop_token& stop = {}) {
    Response response;
    KILN_RETURN_IF_ERROR(Retry(kCallDeadline, [&](grpc::ClientContext& context) {
      const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
      return FromGrpc((stub.*method)(&context, request, &response));
    }));
    return response;
  }

  void NoteAnswer() { ++answers_; }

 private:
  absl::Status Unreachable(const absl::Status& cause) const {
    const std::string detail = MessageOf(cause);
    if (detail.find("Connection refused") != std::string::npos) {
      return absl::UnavailableError(
          fmt::format("no daemon is listening at {}; start one with `kiln serve`", address_));
    }
    return absl::UnavailableError(fmt::format("the daemon at {} is unavailable: {}", address_, detail));
  }

  std::string address_;
  seconds patience_;
  std::atomic<uint64_t> answers_ = 0;
  std::shared_ptr<grpc::Channel> channel_;

 public:
  v1::Jobs::Stub jobs;
  v1::Blobs::Stub blobs;
  v1::Workers::Stub workers;
  std::stop_source stop_waiting;
};

Connection::Connection(std::string address, seconds patience)
    : address_(std::move(address)), calls_(std::make_unique<Calls>(address_, patience)) {}

Connection::~Connection() = default;

absl::StatusOr<v1::Job> Connection::SubmitJob(const v1::SubmitJobRequest& request) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::SubmitJob, request);
}

absl::StatusOr<v1::Job> Connection::GetJob(const std::string& id) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::GetJob, WithId<v1::GetJobRequest>(id));
}

absl::StatusOr<v1::ListJobsResponse> Connection::ListJobs(const v1::ListJobsRequest& request) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::ListJobs, request);
}

absl::StatusOr<v1::Job> Connection::WatchJob(const std::string& id,
                                             const std::function<void(const v1::Job&)>& on_change) {
  v1::Job job;
  KILN_RETURN_IF_ERROR(calls_->Retry(kStreamDeadline, [&](grpc::ClientContext& context) {
    const auto stream = calls_->jobs.WatchJob(&context, WithId<v1::WatchJobRequest>(id));
    while (stream->Read(&job)) {
      calls_->NoteAnswer();
      on_change(job);
    }
    absl::Status status = FromGrpc(stream->Finish());
    if (IsFinished(job.state())) return absl::OkStatus();
    // A daemon that is shutting down cancels its streams.
    return status.ok() || absl::IsCancelled(status) ? absl::UnavailableError("it stopped") : status;
  }));
  return job;
}

absl::StatusOr<v1::Job> Connection::CancelJob(const std::string& id) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::CancelJob, WithId<v1::CancelJobRequest>(id));
}

absl::StatusOr<v1::Job> Connection::RetryJob(const std::string& id) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::RetryJob, WithId<v1::RetryJobRequest>(id));
}

absl::StatusOr<v1::ListResultsResponse> Connection::ListResults(const v1::ListResultsRequest& request) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::ListResults, request);
}

absl::StatusOr<v1::ReadLogsResponse> Connection::ReadLogs(const v1::ReadLogsRequest& request) {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::ReadLogs, request);
}

absl::StatusOr<v1::ListWorkersResponse> Connection::ListWorkers() {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::ListWorkers, v1::ListWorkersRequest());
}

absl::StatusOr<v1::Server> Connection::GetServer() {
  return calls_->Unary(calls_->jobs, &v1::Jobs::Stub::GetServer, v1::GetServerRequest());
}

absl::StatusOr<v1::FindMissingBlobsResponse> Connection::FindMissingBlobs(
    const v1::FindMissingBlobsRequest& request) {
  return calls_->Unary(calls_->blobs, &v1::Blobs::Stub::FindMissingBlobs, request);
}

absl::Status Connection::UploadBlobs(const v1::UploadBlobsRequest& request) {
  return calls_->Unary(calls_->blobs, &v1::Blobs::Stub::UploadBlobs, request).status();
}

absl::Status Connection::UploadBlob(const IncomingBlob& blob) {
  return calls_->Retry(kStreamDeadline, [&](grpc::ClientContext& context) {
    v1::UploadBlobResponse response;
    const auto stream = calls_->blobs.UploadBlob(&context, &response);
    v1::UploadBlobRequest message;
    *message.mutable_blob() = blob.blob;
    bool open = stream->Write(message);
    message.clear_blob();
    const absl::Status read = blob.content([&](std::string_view chunk) {
      message.set_chunk(chunk.data(), chunk.size());
      open = open && stream->Write(message);
      return open ? absl::OkStatus() : absl::AbortedError("the stream closed");
    });
    stream->WritesDone();
    const absl::Status sent = FromGrpc(stream->Finish());
    // If the daemon closed the stream, it has the reason.
    return read.ok() || !open ? sent : read;
  });
}

absl::StatusOr<v1::DownloadBlobsResponse> Connection::DownloadBlobs(const v1::DownloadBlobsRequest& request) {
  return calls_->Unary(calls_->blobs, &v1::Blobs::Stub::DownloadBlobs, request);
}

absl::Status Connection::DownloadBlob(const std::string& sha256, const ChunkSink& sink) {
  v1::DownloadBlobRequest request;
  request.set_sha256(sha256);
  uint64_t delivered = 0;
  return calls_->Retry(kStreamDeadline, [&](grpc::ClientContext& context) {
    const auto stream = calls_->blobs.DownloadBlob(&context, request);
    absl::Status kept;
    uint64_t to_skip = delivered;
    for (v1::DownloadBlobResponse message; kept.ok() && stream->Read(&message);) {
      const size_t skipped = std::min<uint64_t>(to_skip, message.chunk().size());
      to_skip -= skipped;
      delivered += message.chunk().size() - skipped;
      kept = sink({message.chunk().data() + skipped, message.chunk().size() - skipped});
    }
    if (!kept.ok()) context.TryCancel();
    const absl::Status received = FromGrpc(stream->Finish());
    return kept.ok() ? received : kept;
  });
}

absl::StatusOr<v1::ClaimTaskResponse> Connection::ClaimTask(const v1::ClaimTaskRequest& request) {
  return calls_->Unary(calls_->workers, &v1::Workers::Stub::ClaimTask, request,
                       calls_->stop_waiting.get_token());
}

absl::StatusOr<v1::RenewLeaseResponse> Connection::RenewLease(const v1::RenewLeaseRequest& request) {
  return calls_->Unary(calls_->workers, &v1::Workers::Stub::RenewLease, request);
}

absl::StatusOr<v1::FinishTaskResponse> Connection::FinishTask(const v1::FinishTaskRequest& request) {
  return calls_->Unary(calls_->workers, &v1::Workers::Stub::FinishTask, request);
}

void Connection::StopWaiting() { calls_->stop_waiting.request_stop(); }

}  // namespace kiln
