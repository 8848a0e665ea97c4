#include "service/queue/result_store.h"

namespace kiln {
namespace {

using Files = google::protobuf::RepeatedPtrField<v1::File>;

class FolderResultStore : public ResultStore {
 public:
  FolderResultStore(BlobFolder& folder, FingerprintTest counts)
      : folder_(folder), counts_(std::move(counts)) {}

  std::vector<CachedResult> Load(Transaction& /*store*/, const std::string& key) override {
    std::vector<CachedResult> results = LoadAll(key);
    std::erase_if(results, [&](const CachedResult& cached) { return !counts_(cached.result.fingerprint()); });
    return results;
  }

  void Save(Transaction& /*store*/, const std::string& key, const CachedResult& cached) override {
    constexpr int kFingerprintsPerTask = 8;
    internal::CacheEntry entry;
    *entry.add_results() = cached.result;
    for (const CachedResult& other : LoadAll(key)) {
      const bool superseded =
          other.result.fingerprint().SerializeAsString() == cached.result.fingerprint().SerializeAsString();
      if (!superseded && entry.results_size() < kFingerprintsPerTask) *entry.add_results() = other.result;
    }
    // A failure costs only a later miss.
    folder_.SaveEntry(key, entry.SerializeAsString()).IgnoreError();
  }

  // There is nothing to hold, since the folder is trimmed only once the run is over.
  const v1::File* Hold(Transaction& /*store*/, const JobRecord& /*job*/, const Files& /*files*/) override {
    return nullptr;
  }
  BlobStore& blobs() override { return folder_; }

 private:
  std::vector<CachedResult> LoadAll(const std::string& key) const {
    internal::CacheEntry entry;
    if (!entry.ParseFromString(folder_.LoadEntry(key).value_or(""))) return {};
    std::vector<CachedResult> results;
    for (v1::TaskResult& result : *entry.mutable_results()) results.push_back({std::move(result)});
    return results;
  }

  BlobFolder& folder_;
  const FingerprintTest counts_;
};

class DatabaseResultStore : public ResultStore {
 public:
  explicit DatabaseResultStore(BlobStore& content) : content_(content) {}

  std::vector<CachedResult> Load(Transaction& store, const std::string& key) override {
    return store.UseResults(key);
  }
  void Save(Transaction& store, const std::string& key, const CachedResult& cached) override {
    store.PutResult(key, cached);
  }

  const v1::File* Hold(Transaction& store, const JobRecord& job, const Files& files) override {
    Digests digests;
    for (const v1::File& file : files) {
      if (file.unavailable().empty()) digests.insert(file.blob().sha256());
    }
    const std::map<std::string, uint64_t> sizes = store.HoldBlobs(job, digests);
    for (const v1::File& file : files) {
      const auto held = sizes.find(file.blob().sha256());
      if (file.unavailable().empty() && (held == sizes.end() || held->second != file.blob().size_bytes()))
        return &file;
    }
    return nullptr;
  }

  BlobStore& blobs() override { return content_; }

 private:
  BlobStore& content_;
};

}  // namespace

std::unique_ptr<ResultStore> NewFolderResultStore(BlobFolder& folder, FingerprintTest counts) {
  return std::make_unique<FolderResultStore>(folder, std::move(counts));
}

std::unique_ptr<ResultStore> NewDatabaseResultStore(BlobStore& content) {
  return std::make_unique<DatabaseResultStore>(content);
}

}  // namespace kiln
