#include "service/store/blob_store.h"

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

}  // namespace kiln
