#pragma once

#include <chrono>

#include "service/store/blob_store.h"
#include "service/store/store.h"

namespace kiln {

// How long a daemon keeps what it has been given.
struct Retention {
  // Returns how long anything stays after its last use at the least, so that a client can upload and then
  // submit, or wait and then download.
  int64_t GraceMs() const {
    return std::min<int64_t>(keep_ms, std::chrono::hours(1) / std::chrono::milliseconds(1));
  }

  // How long finished jobs and unused results stay.
  int64_t keep_ms = std::chrono::days(30) / std::chrono::milliseconds(1);
  // The limit on the blobs that jobs hold. Past it, the jobs that finished first are deleted.
  int64_t max_bytes = INT64_MAX;
};

// A blob store whose content is listed in the database, so that any daemon can tell what is in use.
//
// Whoever wants a blob marks it as used before looking at its content. The collector marks garbage as being
// deleted before it removes the content, outside any transaction, and an upload of the same content waits for
// that to end. So neither can act on what the other has outdated.
class BlobLedger : public BlobStore {
 public:
  BlobLedger(Store& store, BlobStore& content, Retention retention)
      : store_(store), content_(content), retention_(retention) {}

  absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) override;
  absl::Status Read(const std::string& sha256, const ChunkSink& sink) override;
  absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                        const ChunkSink& sink) override {
    return content_.ReadPart(sha256, offset, bytes, sink);
  }
  absl::Status Write(std::span<const IncomingBlob> blobs) override;
  absl::Status Remove(const std::string& sha256) override { return content_.Remove(sha256); }
  absl::StatusOr<std::string> ReadNote(const std::string& name) override { return content_.ReadNote(name); }
  absl::Status WriteNote(const std::string& name, std::string_view text) override {
    return content_.WriteNote(name, text);
  }
  bool is_remote() const override { return content_.is_remote(); }

  struct Collected {
    int64_t jobs = 0;
    int64_t blobs = 0;
    int64_t held_bytes = 0;
    // Why some blobs could not be deleted. The next round tries them again.
    absl::Status deletion_error;
  };
  // Deletes what the retention no longer covers, while `go_on` returns true. Daemons may do so concurrently.
  absl::StatusOr<Collected> Collect(const std::function<bool()>& go_on);

  // Returns whether the latest jobs' files are all absent, as when another daemon keeps its blobs elsewhere.
  absl::StatusOr<bool> SeemsMisplaced();

 private:
  absl::StatusOr<std::map<std::string, BlobState>> Use(const Digests& digests);
  absl::Status AwaitDeletions(const Digests& digests);
  absl::Status DeleteGarbage(const Digests& garbage, Collected& collected);
  absl::Status CollectJobs(const std::function<bool()>& go_on, Collected& collected);

  Store& store_;
  BlobStore& content_;
  const Retention retention_;
};

}  // namespace kiln
