#pragma once

#include <memory>

#include "service/store/blob_folder.h"
#include "service/store/s3_client.h"

namespace kiln {

// Opens a blob store in a bucket, and fails unless it can write, read and delete there. Uploads wait in the
// spool's scratch folder until their digests are checked, as not every server checks them.
absl::StatusOr<std::unique_ptr<BlobStore>> OpenS3Blobs(S3Options options, std::unique_ptr<BlobFolder> spool);

}  // namespace kiln
