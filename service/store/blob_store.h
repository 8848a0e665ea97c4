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
};

// Content by its SHA-256. Digests must be well-formed. Safe to call from any thread.
class BlobStore : NonCopyable {
 public:
  virtual ~BlobStore() = default;

  // One of the wrong size is missing too. Of a long list, a remote store asks about only a sample, and takes
  // the rest to be there if those all are, and otherwise to be missing.
  virtual absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) = 0;
  // NotFound if absent. DataLoss, after the last chunk, if the content was damaged; the blob is then removed.
  virtual absl::Status Read(const std::string& sha256, const ChunkSink& sink) = 0;
  // Some bytes within it, which nothing checks. NotFound if absent.
  virtual absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                                const ChunkSink& sink) = 0;
  // InvalidArgument if some content does not match its blob.
  virtual absl::Status Write(std::span<const IncomingBlob> blobs) = 0;
  // Succeeds if it is absent.
  virtual absl::Status Remove(const std::string& sha256) = 0;

  // A few small files beside the blobs, which are about the store itself. NotFound if absent.
  virtual absl::StatusOr<std::string> ReadNote(const std::string& name) = 0;
  virtual absl::Status WriteNote(const std::string& name, std::string_view text) = 0;

  // If so, each call takes long enough that many are best made at once, and none within a transaction.
  virtual bool is_remote() const { return false; }
};

v1::Blob BlobOf(std::string_view bytes);

// `bytes` must outlive the source.
ChunkSource SourceOf(std::string_view bytes);

// Writes `incoming` to a new pending file in `folder`, still open. InvalidArgument if it does not match its
// blob.
absl::StatusOr<PendingFile> ReceiveBlob(const IncomingBlob& incoming, const Path& folder);

// BlobStore::Read, for a store that has the blob as `content`.
absl::Status ReadChecked(BlobStore& store, const std::string& sha256, const ChunkSource& content,
                         const ChunkSink& sink);

// Calls `step` with each number below `count`, on several threads if the store is remote. Returns an error of
// theirs.
absl::Status ForEachBlob(const BlobStore& store, size_t count,
                         const std::function<absl::Status(size_t)>& step);

}  // namespace kiln
