#pragma once

#include <map>

#include "service/store/blob_store.h"

namespace kiln {

using BlobsByPath = std::map<std::string, v1::Blob>;

// Streams a zip of the files. They are stored as they are, since most are compressed already.
absl::Status WriteZip(const BlobsByPath& files, BlobStore& blobs, const ChunkSink& sink);

}  // namespace kiln
