#pragma once

#include <memory>
#include <optional>
#include <set>

#include "service/store/blob_store.h"

namespace kiln {

// A blob store in a plain folder. Every file appears by a rename and none holds a path, so processes may
// share the folder, and it may be moved or copied.
class BlobFolder : public BlobStore {
 public:
  enum class Use {
    // A write is on the disk when it returns.
    kDurable,
    // Writes are quicker, but a power cut may lose or truncate them, so Has reads the content to be sure.
    kCache,
  };

  // Opens or makes the folder. Unless another process has it open, clears what dead ones left in scratch().
  static absl::StatusOr<std::unique_ptr<BlobFolder>> Open(const Path& folder, Use use);

  // Removes this user's blob folders in `parent` that have temporary names and that no live process has open.
  static void RemoveAbandoned(const Path& parent);

  absl::StatusOr<std::vector<v1::Blob>> FindMissing(std::span<const v1::Blob> blobs) override;
  absl::Status Read(const std::string& sha256, const ChunkSink& sink) override;
  absl::Status ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                        const ChunkSink& sink) override;
  absl::Status Write(std::span<const IncomingBlob> blobs) override;
  absl::Status Remove(const std::string& sha256) override;
  absl::StatusOr<std::string> ReadNote(const std::string& name) override { return ReadFile(folder_ / name); }
  absl::Status WriteNote(const std::string& name, std::string_view text) override;

  // Returns whether a blob is stored. Asking counts as a use, which keeps the blob from being trimmed.
  bool Has(const v1::Blob& blob) const;

  // These keep small entries keyed by digest. One may be lost at any time, but is never returned damaged.
  std::optional<std::string> LoadEntry(const std::string& key) const;
  absl::Status SaveEntry(const std::string& key, std::string_view bytes) const;

  Path PathOf(const std::string& sha256) const;
  // Returns a folder for temporary files, on the same file system as the blobs.
  Path scratch() const { return folder_ / "scratch"; }
  // Moves in a file from below scratch(), trusting its digest. Do not use it on a durable folder.
  absl::Status Adopt(const Path& file, const std::string& sha256) const;

  // Removes the least recently used files until `max_bytes` remain, but no blob that is `in_use`.
  // While another process has the folder open, it spares all that was used in the last day.
  void Trim(uint64_t max_bytes, const std::set<std::string>& in_use = {});

 private:
  BlobFolder(Path folder, Use use, Descriptor lock)
      : folder_(std::move(folder)), use_(use), lock_(std::move(lock)) {}
  Path EntryPath(const std::string& key) const;

  Path folder_;
  Use use_;
  // Every process that has the folder open holds this lock shared.
  Descriptor lock_;
};

}  // namespace kiln
