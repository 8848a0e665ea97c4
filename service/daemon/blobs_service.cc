#include <fmt/core.h>

#include "base/text.h"
#include "kiln/v1/blobs.grpc.pb.h"
#include "service/daemon/services.h"
#include "service/grpc_status.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

using grpc::ServerContext;

constexpr size_t kMaxBatchBytes = size_t{3} << 20;
constexpr int kMaxBatchBlobs = 1000;

absl::StatusOr<v1::Blob> CheckedBlob(const std::string& sha256, uint64_t size = 0) {
  v1::Blob blob;
  blob.set_sha256(sha256);
  blob.set_size_bytes(size);
  KILN_RETURN_IF_ERROR(ValidateBlob(blob));
  return blob;
}

absl::StatusOr<v1::FindMissingBlobsResponse> FindMissing(BlobStore& store,
                                                         const v1::FindMissingBlobsRequest& request) {
  v1::FindMissingBlobsResponse response;
  for (const v1::Blob& blob : request.blobs()) {
    KILN_RETURN_IF_ERROR(ValidateBlob(blob));
    if (!store.Has(blob)) *response.add_missing() = blob;
  }
  return response;
}

absl::Status WriteBatch(BlobStore& store, const v1::UploadBlobsRequest& request) {
  std::vector<IncomingBlob> batch;
  for (const v1::BlobContent& content : request.blobs()) {
    KILN_ASSIGN_OR_RETURN(v1::Blob blob, CheckedBlob(content.sha256(), content.data().size()));
    batch.push_back({std::move(blob), SourceOf(content.data())});
  }
  return store.Write(batch);
}

absl::Status WriteStream(BlobStore& store, grpc::ServerReader<v1::UploadBlobRequest>& stream) {
  v1::UploadBlobRequest message;
  stream.Read(&message);
  KILN_RETURN_IF_ERROR(ValidateBlob(message.blob()));
  const IncomingBlob incoming{message.blob(), [&](const ChunkSink& sink) {
                                do {
                                  KILN_RETURN_IF_ERROR(sink(message.chunk()));
                                } while (stream.Read(&message));
                                return absl::OkStatus();
                              }};
  return store.Write({&incoming, 1});
}

absl::Status Read(BlobStore& store, const std::string& sha256, const ChunkSink& sink) {
  KILN_RETURN_IF_ERROR(CheckedBlob(sha256).status());
  return store.Read(sha256, sink);
}

absl::StatusOr<v1::DownloadBlobsResponse> ReadBatch(BlobStore& store,
                                                    const v1::DownloadBlobsRequest& request) {
  const absl::Status too_large = absl::InvalidArgumentError(
      fmt::format("a batch may have {} blobs and {}; use DownloadBlob for large ones", kMaxBatchBlobs,
                  ByteSize(kMaxBatchBytes)));
  if (request.sha256_size() > kMaxBatchBlobs) return too_large;
  v1::DownloadBlobsResponse response;
  size_t bytes = 0;
  for (const std::string& sha256 : request.sha256()) {
    v1::BlobContent& content = *response.add_blobs();
    content.set_sha256(sha256);
    KILN_RETURN_IF_ERROR(Read(store, sha256, [&](std::string_view chunk) {
      bytes += chunk.size();
      content.mutable_data()->append(chunk);
      return bytes > kMaxBatchBytes ? too_large : absl::OkStatus();
    }));
  }
  return response;
}

class BlobsService final : public v1::Blobs::Service {
 public:
  explicit BlobsService(BlobStore& store) : store_(store) {}

  grpc::Status FindMissingBlobs(ServerContext*, const v1::FindMissingBlobsRequest* request,
                                v1::FindMissingBlobsResponse* response) override {
    return Reply(FindMissing(store_, *request), response);
  }

  grpc::Status UploadBlobs(ServerContext*, const v1::UploadBlobsRequest* request,
                           v1::UploadBlobsResponse*) override {
    return ToGrpc(WriteBatch(store_, *request));
  }

  grpc::Status UploadBlob(ServerContext*, grpc::ServerReader<v1::UploadBlobRequest>* stream,
                          v1::UploadBlobResponse*) override {
    return ToGrpc(WriteStream(store_, *stream));
  }

  grpc::Status DownloadBlobs(ServerContext*, const v1::DownloadBlobsRequest* request,
                             v1::DownloadBlobsResponse* response) override {
    return Reply(ReadBatch(store_, *request), response);
  }

  grpc::Status DownloadBlob(ServerContext*, const v1::DownloadBlobRequest* request,
                            grpc::ServerWriter<v1::DownloadBlobResponse>* stream) override {
    v1::DownloadBlobResponse message;
    return ToGrpc(Read(store_, request->sha256(), [&](std::string_view chunk) {
      message.set_chunk(chunk.data(), chunk.size());
      return stream->Write(message) ? absl::OkStatus() : absl::CancelledError("the client has gone");
    }));
  }

 private:
  BlobStore& store_;
};

}  // namespace

absl::Status DaemonParts::CheckUploaded(const google::protobuf::RepeatedPtrField<v1::File>& files) const {
  for (const v1::File& file : files) {
    if (!file.unavailable().empty()) continue;
    KILN_RETURN_IF_ERROR(ValidateFile(file));
    if (!blobs.Has(file.blob())) {
      return absl::FailedPreconditionError(
          fmt::format("the content of {} has not been uploaded", Printable(file.path())));
    }
  }
  return absl::OkStatus();
}

std::unique_ptr<grpc::Service> NewBlobsService(const DaemonParts& parts) {
  return std::make_unique<BlobsService>(parts.blobs);
}

}  // namespace kiln
