#include "service/store/blob_store.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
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

absl::Status ReadRange(const Descriptor& file, const Path& name, uint64_t offset, uint64_t bytes,
                       const ChunkSink& sink) {
  std::string chunk(std::min<uint64_t>(bytes, 1 << 18), '\0');
  for (const uint64_t end = offset + bytes; offset < end;) {
    const ssize_t count = pread(file.get(), chunk.data(), std::min<uint64_t>(chunk.size(), end - offset),
                                static_cast<off_t>(offset));
    if (count <= 0) return FileError(count == 0 ? ENODATA : errno, "read", name);
    KILN_RETURN_IF_ERROR(sink({chunk.data(), static_cast<size_t>(count)}));
    offset += count;
  }
  return absl::OkStatus();
}

absl::StatusOr<PendingFile> ReceiveBlob(const IncomingBlob& incoming, const Path& folder) {
  const v1::Blob& blob = incoming.blob;
  const auto mismatch = [&] {
    return absl::InvalidArgumentError("the content does not match the digest and size of " + blob.sha256());
  };
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(folder));
  if (incoming.on_spool) incoming.on_spool(file.path());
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
  // Calls that run together share the threads out, since the store has only so many connections.
  static std::atomic<size_t> calls = 0;
  const size_t threads = store.is_remote() ? std::clamp<size_t>(128 / (calls + 1), 4, 64) : 1;
  ++calls;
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
  while (helpers.size() + 1 < std::min(count, threads)) helpers.emplace_back(work);
  work();
  helpers.clear();
  --calls;
  return failure;
}

}  // namespace kiln
