#pragma once

#include <memory>

#include "service/store/blob_folder.h"
#include "service/store/store.h"

namespace kiln {

// Where a queue keeps results and their files.
class Archive : NonCopyable {
 public:
  virtual ~Archive() = default;

  // Newest first.
  virtual std::vector<CachedResult> Load(Transaction& store, const std::string& key) = 0;
  // Replaces any with the same fingerprint.
  virtual void Save(Transaction& store, const std::string& key, const CachedResult& cached) = 0;
  // Keeps the files for as long as the job. Returns one that has not been stored, or null.
  virtual const v1::File* Hold(Transaction& store, const JobRecord& job,
                               const google::protobuf::RepeatedPtrField<v1::File>& files) = 0;
  virtual BlobStore& blobs() = 0;
};

// For a local run, whose store ends with it: all is in the cache folder. Only the results that `counts`
// accepts are loaded.
using FingerprintTest = std::function<bool(const v1::Fingerprint&)>;
std::unique_ptr<Archive> NewFolderArchive(BlobFolder& folder, FingerprintTest counts);
// For a daemon: results are in the store, and so is the BlobLedger of `content`.
std::unique_ptr<Archive> NewStoreArchive(BlobStore& content);

}  // namespace kiln
