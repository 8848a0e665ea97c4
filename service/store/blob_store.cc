#include "service/store/blob_store.h"

#include <atomic>
#include <mutex>
#include <thread>

#include "base/digest.h"

namespace kiln {

v1::Blob BlobOf(std::string_view bytes) {
  v1::Blob blob;
  blob.set_sha256(DigestOf(bytes));
  blob.set_size_bytes(bytes.size());
  return blob;
}

ChunkSource SourceOf(std::string_view bytes) {
  return [bytes](const ChunkSink& sink) { return sink(bytes); };
}

absl::StatusOr<PendingFile> ReceiveBlob(const IncomingBlob& incoming, const Path& folder) {
  const v1::Blob& blob = incoming.blob;
  const auto mismatch = [&] {
    return absl::InvalidArgumentError("the content does not match the digest and size of " + blob.sha256());
  };
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(folder));
  Hasher hasher;
  uint64_t size = 0;
  KILN_RETURN_IF_ERROR(incoming.content([&](std::string_view chunk) {
    size += chunk.size();
    hasher.Add(chunk);
    return size > blob.size_bytes() ? mismatch() : file.Append(chunk);
  }));
  if (size != blob.size_bytes() || hasher.Finish() != blob.sha256()) return mismatch();
  return file;
}

absl::Status ReadChecked(BlobStore& store, const std::string& sha256, const ChunkSource& content,
                         const ChunkSink& sink) {
  Hasher hasher;
  const absl::Status read = content([&](std::string_view chunk) {
    hasher.Add(chunk);
    return sink(chunk);
  });
  if (absl::IsNotFound(read)) return absl::NotFoundError("there is no blob " + sha256);
  KILN_RETURN_IF_ERROR(read);
  if (hasher.Finish() == sha256) return absl::OkStatus();
  store.Remove(sha256).IgnoreError();
  return absl::DataLossError("the stored blob " + sha256 + " was damaged; run the job again");
}

absl::Status ForEachBlob(const BlobStore& store, size_t count,
                         const std::function<absl::Status(size_t)>& step) {
  constexpr size_t kAtOnce = 16;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  absl::Status failure;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      const absl::Status status = step(i);
      if (status.ok()) continue;
      next = count;
      const std::lock_guard lock(mutex);
      failure.Update(status);
    }
  };
  std::vector<std::jthread> helpers;
  while (store.is_remote() && helpers.size() + 1 < std::min(count, kAtOnce)) helpers.emplace_back(work);
  work();
  helpers.clear();
  return failure;
}

}  // namespace kiln
