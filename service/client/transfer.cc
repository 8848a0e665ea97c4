#include "service/client/transfer.h"

#include <map>
#include <vector>

#include "service/messages.h"

namespace kiln {
namespace {

constexpr uint64_t kSmallBlobBytes = uint64_t{1} << 20;

// Blobs that travel in one call.
struct Batch {
  size_t first = 0;
  size_t count = 0;
  uint64_t bytes = 0;
  bool streamed = false;
};

// Runs `move` on each batch of `blobs`, and gives it a sink that counts a stream's progress.
absl::Status ForEachBatch(std::span<const v1::Blob> blobs, const TransferProgress& on_progress,
                          const std::function<absl::Status(const Batch&, const ChunkSink&)>& move) {
  std::vector<Batch> batches;
  uint64_t total = 0;
  for (size_t i = 0; i < blobs.size(); ++i) {
    const uint64_t size = blobs[i].size_bytes();
    const bool streamed = size > kSmallBlobBytes;
    const bool fits = !streamed && !batches.empty() && !batches.back().streamed &&
                      batches.back().count < kMaxBatchBlobs && batches.back().bytes + size <= kMaxBatchBytes;
    if (!fits) batches.push_back({.first = i, .streamed = streamed});
    ++batches.back().count;
    batches.back().bytes += size;
    total += size;
  }
  uint64_t done = 0;
  for (const Batch& batch : batches) {
    uint64_t streamed = 0;
    KILN_RETURN_IF_ERROR(move(batch, [&](std::string_view chunk) {
      streamed += chunk.size();
      return on_progress(done + std::min(streamed, batch.bytes), total);
    }));
    done += batch.bytes;
    KILN_RETURN_IF_ERROR(on_progress(done, total));
  }
  return absl::OkStatus();
}

ChunkSink Tee(const ChunkSink& first, const ChunkSink& second) {
  return [&](std::string_view chunk) {
    KILN_RETURN_IF_ERROR(first(chunk));
    return second(chunk);
  };
}

}  // namespace

absl::Status UploadMissing(Connection& daemon, std::span<const LocalBlob> blobs,
                           const TransferProgress& on_progress) {
  if (blobs.empty()) return absl::OkStatus();
  std::map<std::string, Path> paths;
  v1::FindMissingBlobsRequest question;
  for (const LocalBlob& local : blobs) {
    if (paths.emplace(local.blob.sha256(), local.path).second) *question.add_blobs() = local.blob;
  }
  KILN_ASSIGN_OR_RETURN(const v1::FindMissingBlobsResponse answer, daemon.FindMissingBlobs(question));
  const std::vector<v1::Blob> missing(answer.missing().begin(), answer.missing().end());

  return ForEachBatch(missing, on_progress, [&](const Batch& batch, const ChunkSink& count) -> absl::Status {
    if (batch.streamed) {
      const v1::Blob& blob = missing[batch.first];
      return daemon.UploadBlob(
          {blob, [&](const ChunkSink& sink) { return ReadChunks(paths[blob.sha256()], Tee(sink, count)); }});
    }
    v1::UploadBlobsRequest request;
    for (const v1::Blob& blob : std::span(missing).subspan(batch.first, batch.count)) {
      v1::BlobContent& content = *request.add_blobs();
      content.set_sha256(blob.sha256());
      KILN_ASSIGN_OR_RETURN(*content.mutable_data(), ReadFile(paths[blob.sha256()]));
    }
    return daemon.UploadBlobs(request);
  });
}

absl::Status Download(Connection& daemon, std::span<const v1::Blob> blobs, const BlobConsumer& consume,
                      const TransferProgress& on_progress) {
  return ForEachBatch(blobs, on_progress, [&](const Batch& batch, const ChunkSink& count) -> absl::Status {
    if (batch.streamed) {
      const v1::Blob& blob = blobs[batch.first];
      return consume(batch.first, {blob, [&](const ChunkSink& sink) {
                                     return daemon.DownloadBlob(blob, Tee(sink, count));
                                   }});
    }
    v1::DownloadBlobsRequest request;
    for (const v1::Blob& blob : blobs.subspan(batch.first, batch.count)) request.add_sha256(blob.sha256());
    KILN_ASSIGN_OR_RETURN(const v1::DownloadBlobsResponse response, daemon.DownloadBlobs(request));
    if (response.blobs_size() != request.sha256_size()) {
      return absl::InternalError("the daemon sent too few or too many blobs");
    }
    size_t index = batch.first;
    for (const v1::BlobContent& content : response.blobs()) {
      KILN_RETURN_IF_ERROR(consume(index, {blobs[index], SourceOf(content.data())}));
      ++index;
    }
    return absl::OkStatus();
  });
}

}  // namespace kiln
