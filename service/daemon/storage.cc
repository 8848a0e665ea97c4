#include "service/daemon/storage.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "service/store/blob_folder.h"
#include "service/store/postgres_store.h"
#include "service/store/s3_blobs.h"
#include "service/store/sqlite_store.h"

namespace kiln {
namespace {

absl::Status ClaimBlobStore(BlobStore& blobs, const std::string& farm_id, const std::string& place) {
  constexpr const char* kFarmNote = "kiln-farm";
  absl::StatusOr<std::string> owner = blobs.ReadNote(kFarmNote);
  if (absl::IsNotFound(owner.status())) {
    KILN_RETURN_IF_ERROR(blobs.WriteNote(kFarmNote, farm_id));
    // Another farm may have done the same just now.
    owner = blobs.ReadNote(kFarmNote);
  }
  KILN_RETURN_IF_ERROR(owner.status());
  return Require(
      *owner == farm_id,
      fmt::format("{} belongs to another farm, with another database; give each its own --blobs, or "
                  "if that farm is gone for good, delete \"{}\" there",
                  place, kFarmNote));
}

}  // namespace

void StorageFlags::AddDatabaseFlags(std::vector<Flag>& flags) {
  flags.push_back({"--data", "DIR", "The daemon's own folder (default: ~/.local/share/kiln)", &data_});
  flags.push_back({"--database", "URL",
                   "postgresql://..., which daemons may share (default: $KILN_DATABASE, or SQLite in --data)",
                   &database_});
}

void StorageFlags::AddBlobFlags(std::vector<Flag>& flags) {
  flags.push_back({"--blobs", "WHERE",
                   "s3://bucket/prefix or a folder, for files (default: $KILN_BLOBS, or --data)", &blobs_});
  flags.push_back(
      {"--s3-endpoint", "URL", "A server other than AWS (default: $AWS_ENDPOINT_URL)", &s3_endpoint_});
  flags.push_back({"--s3-addressing", "auto|path|virtual",
                   "Where a URL names the bucket (default: in the host on AWS, and else in the path)",
                   &s3_addressing_});
}

absl::Status StorageFlags::Check() const {
  KILN_RETURN_IF_ERROR(Require(
      database_.empty() || database_.starts_with("postgresql://") || database_.starts_with("postgres://"),
      "--database must be like postgresql://user@host/name"));
  KILN_RETURN_IF_ERROR(Require(database_.empty() || !blobs_.empty(),
                               "daemons that share a database must share their files too; add --blobs "
                               "s3://bucket/prefix, or a folder"));
  if (blobs_.starts_with("s3://"))
    return S3Options::FromEnvironment(blobs_, s3_endpoint_, s3_addressing_).status();
  return Require(blobs_.find("://") == std::string::npos, "--blobs must be s3://bucket/prefix or a folder");
}

std::string StorageFlags::DescribeDatabase() const {
  return database_.empty() ? RealPath(data() / "kiln.db").native() : DescribePostgres(database_);
}

// The subfolders are made private too, since the folder may be a volume that belongs to someone else.
absl::Status StorageFlags::PrepareDataFolder() const {
  KILN_RETURN_IF_ERROR(MakePrivateFolder(data()));
  for (const char* part : {"blobs", "results", "scratch"})
    KILN_RETURN_IF_ERROR(MakePrivateFolder(data() / part));
  return absl::OkStatus();
}

absl::StatusOr<Descriptor> StorageFlags::Lock() const {
  if (!database_.empty()) return Descriptor();
  KILN_RETURN_IF_ERROR(MakePrivateFolder(data()));
  absl::StatusOr<Descriptor> lock = LockExclusively(data() / "daemon.lock");
  if (!absl::IsAlreadyExists(lock.status())) return lock;
  return absl::AlreadyExistsError(fmt::format(
      "another daemon is using {}; stop it, or choose another folder with --data", data().string()));
}

absl::StatusOr<std::unique_ptr<Store>> StorageFlags::OpenStore() const {
  if (!database_.empty()) return OpenPostgresStore(database_);
  KILN_RETURN_IF_ERROR(MakePrivateFolder(data()));
  absl::StatusOr<std::unique_ptr<Store>> store = OpenSqliteStore(data() / "kiln.db");
  for (const char* file : {"kiln.db", "kiln.db-wal", "kiln.db-shm"}) KeepPrivate(data() / file);
  return store;
}

absl::StatusOr<std::unique_ptr<BlobStore>> StorageFlags::OpenBlobs(const std::stop_token& stop) const {
  // Daemons of several users may share a folder that was made for them.
  const bool is_own = blobs_.empty() || blobs_.starts_with("s3://");
  if (std::error_code error; is_own || !std::filesystem::exists(blobs_, error))
    KILN_RETURN_IF_ERROR(is_own ? PrepareDataFolder() : MakePrivateFolder(blobs_));
  if (!blobs_.starts_with("s3://"))
    return BlobFolder::Open(blobs_.empty() ? data() : Path(blobs_), BlobFolder::Use::kDurable);
  KILN_ASSIGN_OR_RETURN(S3Options options, S3Options::FromEnvironment(blobs_, s3_endpoint_, s3_addressing_));
  options.stop = stop;
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<BlobFolder> spool, BlobFolder::Open(data(), BlobFolder::Use::kCache));
  return OpenS3Blobs(std::move(options), std::move(spool));
}

absl::StatusOr<StoreClaim> StorageFlags::ClaimOn(BlobStore& blobs, Store& store) const {
  // Only blobs outside the data folder could be named by another farm too.
  if (blobs_.empty()) return StoreClaim(absl::OkStatus);
  const auto read_id = [](Transaction& transaction) { return transaction.Setting("farm_id", RandomHex(32)); };
  KILN_ASSIGN_OR_RETURN(const std::string farm_id, store.Run(read_id));
  return StoreClaim([&blobs, farm_id, place = blobs_] { return ClaimBlobStore(blobs, farm_id, place); });
}

}  // namespace kiln
