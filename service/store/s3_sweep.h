#pragma once

#include "service/store/s3_client.h"

namespace kiln {

// Aborts the uploads in parts that began over a day ago below `folder` of the client's prefix. A daemon that
// is killed leaves such uploads, whose parts cost money and are in no listing of objects.
absl::Status SweepAbandonedUploads(S3Client& client, const std::string& folder);

}  // namespace kiln
