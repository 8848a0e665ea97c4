#include <fmt/core.h>

#include <atomic>

#include "base/text.h"
#include "kiln/v1/blobs.grpc.pb.h"
#include "service/daemon/admission.h"
#include "service/daemon/job_requests.h"
#include "service/daemon/services.h"
#include "service/messages.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

using grpc::ServerContext;

absl::StatusOr<v1::Blob> CheckedBlob(const std::string& sha256, uint64_t size = 0) {
  v1::Blob blob;
  blob.set_sha256(sha256);
  blob.set_size_bytes(size);
  KILN_RETURN_IF_ERROR(ValidateBlob(blob));
  return blob;
}

absl::Status WriteBatch(const DaemonParts& parts, const Caller& caller,
                        const v1::UploadBlobsRequest& request) {
  KILN_RETURN_IF_ERROR(ValidateFileCount(request.blobs_size()));
  std::vector<IncomingBlob> batch;
  for (const v1::BlobContent& content : request.blobs()) {
    KILN_ASSIGN_OR_RETURN(v1::Blob blob, CheckedBlob(content.sha256(), content.data().size()));
    KILN_RETURN_IF_ERROR(CheckIncoming(parts, caller, blob));
    batch.push_back({std::move(blob), SourceOf(content.data())});
  }
  return parts.blobs.Write(batch);
}

using ResumeStream = grpc::ServerReaderWriter<v1::ResumeUploadResponse, v1::UploadBlobRequest>;

template <typename Stream>
absl::Status WriteStream(const DaemonParts& parts, const Caller& caller, Stream& stream) {
  PartialUploads& partials = parts.partials;
  v1::UploadBlobRequest message;
  stream.Read(&message);
  KILN_RETURN_IF_ERROR(CheckIncoming(parts, caller, message.blob()));
  const std::string key = PartialUploads::KeyOf(caller.name, message.blob().sha256());
  PartialUploads::Kept kept;
  if constexpr (std::is_same_v<Stream, ResumeStream>) {
    kept = partials.Longest(key);
    v1::ResumeUploadResponse response;
    response.set_kept_bytes(kept.bytes);
    stream.Write(response);
  }
  bool broke_off = false;
  const auto receive = [&, size = message.blob().size_bytes()](const ChunkSink& sink) {
    KILN_RETURN_IF_ERROR(kept.content(sink));
    uint64_t received = kept.bytes;
    do {
      received += message.chunk().size();
      KILN_RETURN_IF_ERROR(sink(message.chunk()));
    } while (stream.Read(&message));
    broke_off = received < size;
    return absl::OkStatus();
  };
  const IncomingBlob incoming{message.blob(), receive, [&](const Path& file) { partials.Hold(key, file); }};
  absl::Status status = parts.blobs.Write({&incoming, 1});
  partials.Finish(key, status, /*may_resume=*/broke_off);
  return status;
}

absl::Status CheckMayRead(const DaemonParts& parts, const Caller& caller, Digests digests) {
  if (caller.role != v1::ROLE_WORKER) return absl::OkStatus();
  for (const std::string& digest : digests) KILN_RETURN_IF_ERROR(CheckedBlob(digest).status());
  return parts.queue.CheckHeld(caller.name, std::move(digests));
}

absl::Status Read(BlobStore& store, const std::string& sha256, const ChunkSink& sink) {
  KILN_RETURN_IF_ERROR(CheckedBlob(sha256).status());
  return store.Read(sha256, sink);
}

absl::StatusOr<v1::DownloadBlobsResponse> ReadBatch(const DaemonParts& parts, const Caller& caller,
                                                    const v1::DownloadBlobsRequest& request) {
  KILN_RETURN_IF_ERROR(CheckMayRead(parts, caller, {request.sha256().begin(), request.sha256().end()}));
  absl::Status too_large = absl::InvalidArgumentError(
      fmt::format("a batch may have {} blobs and {}; use DownloadBlob for large ones", kMaxBatchBlobs,
                  ByteSize(kMaxBatchBytes)));
  if (request.sha256_size() > kMaxBatchBlobs) return too_large;
  v1::DownloadBlobsResponse response;
  for (const std::string& sha256 : request.sha256()) response.add_blobs()->set_sha256(sha256);
  std::atomic<size_t> bytes = 0;
  KILN_RETURN_IF_ERROR(ForEachBlob(parts.blobs, response.blobs_size(), [&](size_t i) {
    v1::BlobContent& content = *response.mutable_blobs(static_cast<int>(i));
    return Read(parts.blobs, content.sha256(), [&](std::string_view chunk) {
      content.mutable_data()->append(chunk);
      return (bytes += chunk.size()) > kMaxBatchBytes ? too_large : absl::OkStatus();
    });
  }));
  return response;
}

absl::Status ReadStream(const DaemonParts& parts, const Caller& caller,
                        const v1::DownloadBlobRequest& request,
                        grpc::ServerWriter<v1::DownloadBlobResponse>& stream) {
  KILN_RETURN_IF_ERROR(CheckMayRead(parts, caller, {request.sha256()}));
  v1::DownloadBlobResponse message;
  const ChunkSink send = [&](std::string_view chunk) {
    message.set_chunk(chunk.data(), chunk.size());
    return stream.Write(message) ? absl::OkStatus() : absl::CancelledError("the client has gone");
  };
  if (request.offset() == 0) return Read(parts.blobs, request.sha256(), send);
  KILN_RETURN_IF_ERROR(CheckedBlob(request.sha256(), request.size_bytes()).status());
  KILN_RETURN_IF_ERROR(
      Require(request.offset() <= request.size_bytes(), "the offset lies beyond size_bytes"));
  return parts.blobs.ReadPart(request.sha256(), request.offset(), request.size_bytes() - request.offset(),
                              send);
}

class BlobsService final : public GatedService<v1::Blobs::Service, v1::ROLE_UNSPECIFIED> {
 public:
  using GatedService::GatedService;

  grpc::Status FindMissingBlobs(ServerContext* context, const v1::FindMissingBlobsRequest* request,
                                v1::FindMissingBlobsResponse* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return FindMissingFor(parts_, caller, *request); });
  }

  grpc::Status UploadBlobs(ServerContext* context, const v1::UploadBlobsRequest* request,
                           v1::UploadBlobsResponse* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return WriteBatch(parts_, caller, *request); });
  }

  grpc::Status UploadBlob(ServerContext* context, grpc::ServerReader<v1::UploadBlobRequest>* stream,
                          v1::UploadBlobResponse* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return WriteStream(parts_, caller, *stream); });
  }

  grpc::Status ResumeUpload(ServerContext* context, ResumeStream* stream) override {
    return Answer(context, stream,
                  [&](const Caller& caller) { return WriteStream(parts_, caller, *stream); });
  }

  grpc::Status DownloadBlobs(ServerContext* context, const v1::DownloadBlobsRequest* request,
                             v1::DownloadBlobsResponse* response) override {
    return Answer(context, response,
                  [&](const Caller& caller) { return ReadBatch(parts_, caller, *request); });
  }

  grpc::Status DownloadBlob(ServerContext* context, const v1::DownloadBlobRequest* request,
                            grpc::ServerWriter<v1::DownloadBlobResponse>* stream) override {
    return Answer(context, stream,
                  [&](const Caller& caller) { return ReadStream(parts_, caller, *request, *stream); });
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewBlobsService(const DaemonParts& parts) {
  return std::make_unique<BlobsService>(parts);
}

}  // namespace kiln
