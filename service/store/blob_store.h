#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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

// Content by its SHA-256, and the small entries of the result cache. Digests and keys must be well-formed.
// Safe to call from any thread.
class BlobStore : NonCopyable {
 public:
  virtual ~BlobStore() = default;

  // Asking counts as a use, which keeps the blob from being evicted.
  virtual bool Has(const v1::Blob& blob) = 0;
  // NotFound if absent. DataLoss, after the last chunk, if the content was damaged; the blob is then removed.
  virtual absl::Status Read(const std::string& sha256, const ChunkSink& sink) = 0;
  // InvalidArgument if some content does not match its blob.
  virtual absl::Status Write(std::span<const IncomingBlob> blobs) = 0;

  // An entry may be lost at any time, but is never returned damaged.
  virtual std::optional<std::string> LoadEntry(const std::string& key) = 0;
  virtual absl::Status SaveEntry(const std::string& key, std::string_view bytes) = 0;
};

v1::Blob BlobOf(std::string_view bytes);

// `bytes` must outlive the source.
ChunkSource SourceOf(std::string_view bytes);

// Writes `incoming` to a new pending file in `folder`, still open. InvalidArgument if it does not match its
// blob.
absl::StatusOr<PendingFile> ReceiveBlob(const IncomingBlob& incoming, const Path& folder);

}  // namespace kiln
