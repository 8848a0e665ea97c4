#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/non_copyable.h"
#include "kiln/v1/common.pb.h"

namespace kiln {

// Passes some content, chunk by chunk, to the sink that it is given.
using ChunkSource = std::function<absl::Status(const ChunkSink&)>;

struct IncomingBlob {
  v1::Blob blob;
  ChunkSource content;
  // If set, this is told of the temporary file in which the content is about to gather.
  std::function<void(const Path&)> on_spool = nullptr;
};

// Stores content under its SHA-256. Callers must give well-formed digests. Safe to call from any thread.
class BlobStore : NonCopyable {
 public:
  virtual ~BlobStore() = default;

  // Returns the blobs that are absent or have the wrong size. Of a long list, a remote store asks about only
  // a sample. If any of those is missing it returns the whole list, and otherwise none.
  virtual absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) = 0;
  // Streams a blob, or returns NotFound. A damaged blob gives DataLoss after the last chunk, and is removed.
  virtual absl::Status Read(const std::string& sha256, const ChunkSink& sink) = 0;
  // Streams a range of a blob without checking it, or returns NotFound.
  virtual absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                                const ChunkSink& sink) = 0;
  // Stores the blobs. Returns InvalidArgument if some content does not match its digest or size.
  virtual absl::Status Write(std::span<const IncomingBlob> blobs) = 0;
  // Removes a blob, and succeeds if it was absent.
  virtual absl::Status Remove(const std::string& sha256) = 0;

  // Notes are small files about the store itself, kept beside the blobs. An absent one gives NotFound.
  virtual absl::StatusOr<std::string> ReadNote(const std::string& name) = 0;
  virtual absl::Status WriteNote(const std::string& name, std::string_view text) = 0;

  // Returns whether calls are slow enough that many are best made at once, and none within a transaction.
  virtual bool is_remote() const { return false; }
};

v1::Blob BlobOf(std::string_view bytes);

// `bytes` must outlive the source.
ChunkSource SourceOf(std::string_view bytes);

// Streams a range of an open file, and leaves its position alone. `name` is for errors.
absl::Status ReadRange(const Descriptor& file, const Path& name, uint64_t offset, uint64_t bytes,
                       const ChunkSink& sink);

// Writes `incoming` to a new pending file in `folder`, and returns that still open. Returns InvalidArgument
// if the content does not match its digest or size.
absl::StatusOr<PendingFile> ReceiveBlob(const IncomingBlob& incoming, const Path& folder);

// Implements BlobStore::Read and its check of the digest, for a store that can stream the blob as `content`.
absl::Status ReadChecked(BlobStore& store, const std::string& sha256, const ChunkSource& content,
                         const ChunkSink& sink);

// Calls `step` with each number below `count`, in parallel for a remote store. Stops at the first error.
absl::Status ForEachBlob(const BlobStore& store, size_t count,
                         const std::function<absl::Status(size_t)>& step);

}  // namespace kiln
