#include "service/client/connection.h"

#include "service/client/rpc_runner.h"
#include "service/messages.h"

namespace kiln {
namespace {

using std::chrono::seconds;

// A stream is watched by keepalives, so its deadline only bounds a daemon that is alive but stuck.
constexpr seconds kStreamDeadline{3600};
// Short enough to reach another daemon before the lease runs out.
constexpr seconds kRenewDeadline{2};
constexpr seconds kClaimDeadline{8};

template <typename Request>
Request WithId(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

// Returns a sink that passes on all but the first `bytes`. `sink` must outlive it.
ChunkSink Skipping(uint64_t bytes, const ChunkSink& sink) {
  return [bytes, &sink](std::string_view chunk) mutable {
    const size_t skipped = std::min<uint64_t>(bytes, chunk.size());
    bytes -= skipped;
    return skipped == chunk.size() ? absl::OkStatus() : sink(chunk.substr(skipped));
  };
}

// One blob on its way to a daemon, over as many attempts as it takes.
class Upload {
 public:
  explicit Upload(const IncomingBlob& blob) : blob_(blob) { *head_.mutable_blob() = blob.blob; }

  absl::Status Send(v1::Blobs::Stub& stub, grpc::ClientContext& context) {
    if (furthest_ == 0) {
      v1::UploadBlobResponse response;
      const auto stream = stub.UploadBlob(&context, &response);
      stream->Write(head_);
      return SendFrom(0, *stream);
    }
    const auto stream = stub.ResumeUpload(&context);
    v1::ResumeUploadResponse response;
    if (stream->Write(head_) && stream->Read(&response)) {
      if (response.kept_bytes() > kept_) ++progress_;
      kept_ = response.kept_bytes();
    }
    return SendFrom(response.kept_bytes(), *stream);
  }

  // Rises when more has been sent than ever before, or a daemon has kept more than the last one did.
  const uint64_t& progress() const { return progress_; }

 private:
  template <typename Stream>
  absl::Status SendFrom(uint64_t offset, Stream& stream) {
    v1::UploadBlobRequest message;
    bool open = true;
    const ChunkSink send = [&](std::string_view chunk) {
      message.set_chunk(chunk.data(), chunk.size());
      open = stream.Write(message);
      if (!open) return absl::AbortedError("the stream closed");
      offset += chunk.size();
      if (offset > furthest_) ++progress_;
      furthest_ = std::max(furthest_, offset);
      return absl::OkStatus();
    };
    const absl::Status read = blob_.content(Skipping(offset, send));
    stream.WritesDone();
    const absl::Status sent = FromGrpc(stream.Finish());
    // If the daemon closed the stream, it has the reason.
    return read.ok() || !open ? StoppedIfCancelled(sent) : read;
  }

  const IncomingBlob& blob_;
  v1::UploadBlobRequest head_;
  uint64_t furthest_ = 0;
  uint64_t kept_ = 0;
  uint64_t progress_ = 0;
};

}  // namespace

Connection::Connection(ConnectionOptions options, seconds patience)
    : rpc_(std::make_unique<RpcRunner>(std::move(options), patience)) {}

Connection::~Connection() = default;

const std::string& Connection::address() const { return rpc_->address(); }

absl::StatusOr<v1::Job> Connection::SubmitJob(const v1::SubmitJobRequest& request) {
  return rpc_->Unary(&v1::Jobs::Stub::SubmitJob, request);
}

absl::StatusOr<v1::Job> Connection::GetJob(const std::string& id) {
  return rpc_->Unary(&v1::Jobs::Stub::GetJob, WithId<v1::GetJobRequest>(id));
}

absl::StatusOr<v1::ListJobsResponse> Connection::ListJobs(const v1::ListJobsRequest& request) {
  return rpc_->Unary(&v1::Jobs::Stub::ListJobs, request);
}

absl::StatusOr<v1::Job> Connection::WatchJob(const std::string& id,
                                             const std::function<void(const v1::Job&)>& on_change) {
  v1::Job job;
  KILN_RETURN_IF_ERROR(rpc_->Retry(kStreamDeadline, [&](Stubs& stubs, grpc::ClientContext& context) {
    const auto stream = std::get<v1::Jobs::Stub>(stubs).WatchJob(&context, WithId<v1::WatchJobRequest>(id));
    while (stream->Read(&job)) {
      rpc_->NoteAnswer();
      on_change(job);
    }
    absl::Status status = FromGrpc(stream->Finish());
    if (IsFinished(job.state())) return absl::OkStatus();
    return StoppedIfCancelled(status.ok() ? absl::CancelledError() : status);
  }));
  return job;
}

absl::StatusOr<v1::Job> Connection::CancelJob(const std::string& id) {
  return rpc_->Unary(&v1::Jobs::Stub::CancelJob, WithId<v1::CancelJobRequest>(id));
}

absl::StatusOr<v1::Job> Connection::RetryJob(const std::string& id) {
  return rpc_->Unary(&v1::Jobs::Stub::RetryJob, WithId<v1::RetryJobRequest>(id));
}

absl::StatusOr<v1::Job> Connection::SetJobPriority(const v1::SetJobPriorityRequest& request) {
  return rpc_->Unary(&v1::Jobs::Stub::SetJobPriority, request);
}

absl::StatusOr<v1::ListResultsResponse> Connection::ListResults(const v1::ListResultsRequest& request) {
  return rpc_->Unary(&v1::Jobs::Stub::ListResults, request);
}

absl::StatusOr<v1::ReadLogsResponse> Connection::ReadLogs(const v1::ReadLogsRequest& request) {
  return rpc_->Unary(&v1::Jobs::Stub::ReadLogs, request);
}

absl::StatusOr<v1::ListWorkersResponse> Connection::ListWorkers() {
  return rpc_->Unary(&v1::Jobs::Stub::ListWorkers, v1::ListWorkersRequest());
}

absl::StatusOr<v1::Server> Connection::GetServer() {
  return rpc_->Unary(&v1::Jobs::Stub::GetServer, v1::GetServerRequest());
}

absl::StatusOr<v1::FindMissingBlobsResponse> Connection::FindMissingBlobs(
    const v1::FindMissingBlobsRequest& request) {
  return rpc_->Unary(&v1::Blobs::Stub::FindMissingBlobs, request);
}

absl::Status Connection::UploadBlobs(const v1::UploadBlobsRequest& request) {
  return rpc_->Unary(&v1::Blobs::Stub::UploadBlobs, request).status();
}

absl::Status Connection::UploadBlob(const IncomingBlob& blob) {
  Upload upload(blob);
  return rpc_->Retry(
      kStreamDeadline,
      [&](Stubs& stubs, grpc::ClientContext& context) {
        return upload.Send(std::get<v1::Blobs::Stub>(stubs), context);
      },
      upload.progress());
}

absl::StatusOr<v1::DownloadBlobsResponse> Connection::DownloadBlobs(const v1::DownloadBlobsRequest& request) {
  return rpc_->Unary(&v1::Blobs::Stub::DownloadBlobs, request);
}

absl::Status Connection::DownloadBlob(const v1::Blob& blob, const ChunkSink& sink) {
  v1::DownloadBlobRequest request;
  request.set_sha256(blob.sha256());
  request.set_size_bytes(blob.size_bytes());
  uint64_t delivered = 0;
  const auto attempt = [&](Stubs& stubs, grpc::ClientContext& context) {
    request.set_offset(delivered);
    const auto stream = std::get<v1::Blobs::Stub>(stubs).DownloadBlob(&context, request);
    absl::Status kept;
    for (v1::DownloadBlobResponse message; kept.ok() && stream->Read(&message);) {
      delivered += message.chunk().size();
      kept = sink(message.chunk());
    }
    if (!kept.ok()) context.TryCancel();
    const absl::Status received = FromGrpc(stream->Finish());
    return kept.ok() ? StoppedIfCancelled(received) : kept;
  };
  return rpc_->Retry(kStreamDeadline, attempt, delivered);
}

absl::StatusOr<v1::ClaimTaskResponse> Connection::ClaimTask(const v1::ClaimTaskRequest& request,
                                                            const std::stop_token& stop) {
  return rpc_->Unary(&v1::Workers::Stub::ClaimTask, request, kClaimDeadline, stop);
}

absl::StatusOr<v1::RenewLeaseResponse> Connection::RenewLease(const v1::RenewLeaseRequest& request) {
  return rpc_->Unary(&v1::Workers::Stub::RenewLease, request, kRenewDeadline);
}

absl::StatusOr<v1::FinishTaskResponse> Connection::FinishTask(const v1::FinishTaskRequest& request) {
  return rpc_->Unary(&v1::Workers::Stub::FinishTask, request);
}

absl::StatusOr<v1::CreateTokenResponse> Connection::CreateToken(const v1::CreateTokenRequest& request) {
  return rpc_->Unary(&v1::Admin::Stub::CreateToken, request);
}

absl::StatusOr<v1::ListTokensResponse> Connection::ListTokens() {
  return rpc_->Unary(&v1::Admin::Stub::ListTokens, v1::ListTokensRequest());
}

absl::Status Connection::RevokeToken(const std::string& name) {
  v1::RevokeTokenRequest request;
  request.set_name(name);
  return rpc_->Unary(&v1::Admin::Stub::RevokeToken, request).status();
}

absl::StatusOr<v1::DrainWorkersResponse> Connection::DrainWorkers(const v1::DrainWorkersRequest& request) {
  return rpc_->Unary(&v1::Admin::Stub::DrainWorkers, request);
}

absl::StatusOr<v1::PurgeCacheResponse> Connection::PurgeCache(const v1::PurgeCacheRequest& request) {
  return rpc_->Unary(&v1::Admin::Stub::PurgeCache, request);
}

}  // namespace kiln
