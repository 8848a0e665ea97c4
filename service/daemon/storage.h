// Opens the database and the blob store that a daemon's flags name.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "service/cli/command_line.h"
#include "service/store/blob_store.h"
#include "service/store/store.h"

namespace kiln {

class StorageFlags {
 public:
  StorageFlags();

  std::vector<Flag> DatabaseFlags();
  std::vector<Flag> BlobFlags();
  // Checks that the flags suit a daemon. An error means wrong usage.
  absl::Status Check() const;

  // Returns whether a flag or KILN_DATABASE names a database.
  bool names_database() const { return data_ || !database_.empty(); }
  bool is_shared() const { return !database_.empty(); }
  Path data() const;
  // Returns whether the blobs lie outside the data folder, where another farm could be pointed too.
  bool names_blobs() const { return !blobs_.empty(); }
  // These describe the two stores for the log, and hold no secret.
  std::string DescribeDatabase() const;
  std::string DescribeBlobs() const { return names_blobs() ? blobs_ : data().native(); }

  // Locks the data folder of a daemon on SQLite, which must have it to itself. On PostgreSQL it does nothing.
  absl::StatusOr<Descriptor> Lock() const;
  absl::StatusOr<std::unique_ptr<Store>> OpenStore() const;
  absl::StatusOr<std::unique_ptr<BlobStore>> OpenBlobs(const std::stop_token& stop) const;

 private:
  absl::Status PrepareDataFolder() const;

  std::optional<std::string> data_;
  std::string database_;
  std::string blobs_;
  std::string s3_endpoint_;
};

}  // namespace kiln
