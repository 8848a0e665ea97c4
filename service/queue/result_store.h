#pragma once

#include <memory>

#include "service/store/blob_folder.h"
#include "service/store/store.h"

namespace kiln {

// Where a queue keeps its cached results and their files.
class ResultStore : NonCopyable {
 public:
  virtual ~ResultStore() = default;

  // Returns the results that are cached under a key, newest first.
  virtual std::vector<CachedResult> Load(Transaction& store, const std::string& key) = 0;
  // Caches a result, in place of any with the same key and fingerprint.
  virtual void Save(Transaction& store, const std::string& key, const CachedResult& cached) = 0;
  // Keeps the files for as long as the job exists. Returns one that has not been stored, or null if all have.
  virtual const v1::File* Hold(Transaction& store, const JobRecord& job,
                               const google::protobuf::RepeatedPtrField<v1::File>& files) = 0;
  virtual BlobStore& blobs() = 0;
};

// Keeps everything in the cache folder, for a local run, whose database ends with it. Only the results that
// `counts` accepts are loaded.
using FingerprintTest = std::function<bool(const v1::Fingerprint&)>;
std::unique_ptr<ResultStore> NewFolderResultStore(BlobFolder& folder, FingerprintTest counts);
// Keeps results in a daemon's database, which must also have the BlobLedger of `content`.
std::unique_ptr<ResultStore> NewDatabaseResultStore(BlobStore& content);

}  // namespace kiln
