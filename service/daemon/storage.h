// Opens the database and the blob store that a daemon's flags name.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "service/cli/command_line.h"
#include "service/process/machine.h"
#include "service/store/blob_store.h"
#include "service/store/store.h"

namespace kiln {

// Marks the blob store as this farm's if it has no mark yet, and fails if it is another's. Two farms in one
// store would collect each other's files as garbage.
using StoreClaim = std::function<absl::Status()>;

class StorageFlags {
 public:
  void AddDatabaseFlags(std::vector<Flag>& flags);
  void AddBlobFlags(std::vector<Flag>& flags);
  // Checks that the flags suit a daemon. An error means wrong usage.
  absl::Status Check() const;

  // Returns whether a flag or KILN_DATABASE names a database.
  bool names_database() const { return data_ || !database_.empty(); }
  bool is_shared() const { return !database_.empty(); }
  Path data() const { return data_ ? Path(*data_) : DefaultDataFolder(); }
  // These describe the two stores for the log, and hold no secret.
  std::string DescribeDatabase() const;
  std::string DescribeBlobs() const { return blobs_.empty() ? data().native() : blobs_; }

  // Locks the data folder of a daemon on SQLite, which must have it to itself. On PostgreSQL it does nothing.
  absl::StatusOr<Descriptor> Lock() const;
  absl::StatusOr<std::unique_ptr<Store>> OpenStore() const;
  absl::StatusOr<std::unique_ptr<BlobStore>> OpenBlobs(const std::stop_token& stop) const;
  absl::StatusOr<StoreClaim> ClaimOn(BlobStore& blobs, Store& store) const;

 private:
  absl::Status PrepareDataFolder() const;

  std::optional<std::string> data_;
  std::string database_ = EnvironmentValue("KILN_DATABASE");
  std::string blobs_ = EnvironmentValue("KILN_BLOBS");
  std::string s3_endpoint_;
  std::string s3_addressing_;
};

}  // namespace kiln
