// Moves many blobs to or from a daemon: small ones in batches, large ones as streams.
#pragma once

#include <functional>
#include <span>

#include "service/client/connection.h"

namespace kiln {

struct LocalBlob {
  v1::Blob blob;
  Path path;
};

// Receives the bytes moved so far and their total. If it returns an error, the transfer stops.
using TransferProgress = std::function<absl::Status(uint64_t done, uint64_t total)>;
// Receives each blob with its index in the requested list. It must verify the content, as ReceiveBlob does.
using BlobConsumer = std::function<absl::Status(size_t index, const IncomingBlob&)>;

// Sends only what the daemon lacks, each blob once.
absl::Status UploadMissing(Connection& daemon, std::span<const LocalBlob> blobs,
                           const TransferProgress& on_progress);

absl::Status Download(Connection& daemon, std::span<const v1::Blob> blobs, const BlobConsumer& consume,
                      const TransferProgress& on_progress);

}  // namespace kiln
