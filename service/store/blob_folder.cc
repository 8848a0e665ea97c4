#include "service/store/blob_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "base/digest.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockName = "users.lock";
constexpr size_t kDigestLength = 64;
constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kDayNanos = kNanosPerSecond * 24 * 60 * 60;

void Touch(const Path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

struct StoredFile {
  int64_t time_ns;
  uint64_t bytes;
  Path path;
};

// Only files with names that Kiln gives are listed, in case the user's own lie in the folder too.
std::vector<StoredFile> ListStored(const Path& folder) {
  std::vector<StoredFile> files;
  std::error_code error;
  for (const char* area : {"blobs", "results"}) {
    for (fs::recursive_directory_iterator entry(folder / area, error), end; entry != end;
         entry.increment(error)) {
      struct stat status {};
      if (!IsDigest(entry->path().filename().string()) || lstat(entry->path().c_str(), &status) != 0)
        continue;
      files.push_back({status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec,
                       static_cast<uint64_t>(status.st_size), entry->path()});
    }
  }
  std::ranges::sort(files, {}, &StoredFile::time_ns);
  return files;
}

void SweepScratch(const Path& scratch) {
  std::error_code error;
  for (fs::directory_iterator entry(scratch, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(kTemporaryPrefix)) fs::remove_all(*entry, error);
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<BlobFolder>> BlobFolder::Open(const Path& folder, Use use) {
  KILN_RETURN_IF_ERROR(MakeFolders(folder));
  Descriptor lock(open((folder / kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock.is_open()) return FileError(errno, "write in", folder);
  const bool alone = flock(lock.get(), LOCK_EX | LOCK_NB) == 0;
  if (alone) SweepScratch(folder / "scratch");
  flock(lock.get(), LOCK_SH);
  for (const char* area : {"blobs", "results", "scratch"}) KILN_RETURN_IF_ERROR(MakeFolders(folder / area));
  if (use == Use::kDurable) KILN_RETURN_IF_ERROR(SyncFolder(folder));
  return std::unique_ptr<BlobFolder>(new BlobFolder(folder, use, std::move(lock)));
}

void BlobFolder::RemoveAbandoned(const Path& parent) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end; entry.increment(error)) {
    struct stat status {};
    // An owner makes `scratch` only once it has the lock, so a folder that is being set up is left alone.
    if (!entry->path().filename().native().starts_with(kTemporaryPrefix) ||
        lstat(entry->path().c_str(), &status) != 0 || status.st_uid != geteuid() ||
        !fs::exists(entry->path() / "scratch", error))
      continue;
    if (LockExclusively(entry->path() / kLockName).ok()) fs::remove_all(*entry, error);
  }
}

Path BlobFolder::PathOf(const std::string& sha256) const {
  return folder_ / "blobs" / sha256.substr(0, 2) / sha256;
}

Path BlobFolder::EntryPath(const std::string& key) const {
  return folder_ / "results" / key.substr(0, 2) / key;
}

bool BlobFolder::Has(const v1::Blob& blob) const {
  const Path path = PathOf(blob.sha256());
  std::error_code error;
  if (fs::file_size(path, error) != blob.size_bytes() || error) return false;
  Touch(path);
  return use_ == Use::kDurable || DigestOfFile(path).value_or("") == blob.sha256();
}

absl::StatusOr<std::vector<v1::Blob>> BlobFolder::FindMissing(std::span<const v1::Blob> blobs) {
  std::vector<v1::Blob> missing;
  std::ranges::copy_if(blobs, std::back_inserter(missing), [&](const v1::Blob& blob) { return !Has(blob); });
  return missing;
}

absl::Status BlobFolder::Read(const std::string& sha256, const ChunkSink& sink) {
  return ReadChecked(
      *this, sha256, [&](const ChunkSink& checked) { return ReadChunks(PathOf(sha256), checked); }, sink);
}

absl::Status BlobFolder::ReadPart(const std::string& sha256, uint64_t offset, uint64_t bytes,
                                  const ChunkSink& sink) {
  const Path path = PathOf(sha256);
  KILN_ASSIGN_OR_RETURN(const Descriptor file, OpenToRead(path));
  return ReadRange(file, path, offset, bytes, sink);
}

absl::Status BlobFolder::Remove(const std::string& sha256) {
  const Path path = PathOf(sha256);
  return unlink(path.c_str()) == 0 || errno == ENOENT ? absl::OkStatus() : FileError(errno, "remove", path);
}

absl::Status BlobFolder::WriteNote(const std::string& name, std::string_view text) {
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(scratch()));
  KILN_RETURN_IF_ERROR(file.Append(text));
  KILN_RETURN_IF_ERROR(file.Close(/*sync=*/use_ == Use::kDurable));
  return file.Commit(folder_ / name);
}

absl::Status BlobFolder::Write(std::span<const IncomingBlob> blobs) {
  const bool durable = use_ == Use::kDurable;
  std::set<Path> changed = {folder_ / "blobs"};
  for (const IncomingBlob& incoming : blobs) {
    const Path path = PathOf(incoming.blob.sha256());
    KILN_ASSIGN_OR_RETURN(PendingFile file, ReceiveBlob(incoming, scratch()));
    KILN_RETURN_IF_ERROR(file.Close(durable));
    if (changed.insert(path.parent_path()).second) KILN_RETURN_IF_ERROR(MakeFolders(path.parent_path()));
    KILN_RETURN_IF_ERROR(file.Commit(path));
  }
  if (!durable) return absl::OkStatus();
  for (const Path& folder : changed) KILN_RETURN_IF_ERROR(SyncFolder(folder));
  return absl::OkStatus();
}

absl::Status BlobFolder::Adopt(const Path& file, const std::string& sha256) const {
  KILN_RETURN_IF_ERROR(MakeFolders(PathOf(sha256).parent_path()));
  return MoveFile(file, PathOf(sha256));
}

// An entry starts with the digest of the rest.
std::optional<std::string> BlobFolder::LoadEntry(const std::string& key) const {
  const std::string stored = ReadFile(EntryPath(key)).value_or("");
  if (stored.size() < kDigestLength) return std::nullopt;
  std::string bytes = stored.substr(kDigestLength);
  if (!stored.starts_with(DigestOf(bytes))) return std::nullopt;
  Touch(EntryPath(key));
  return bytes;
}

absl::Status BlobFolder::SaveEntry(const std::string& key, std::string_view bytes) const {
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(scratch()));
  KILN_RETURN_IF_ERROR(file.Append(DigestOf(bytes).append(bytes)));
  KILN_RETURN_IF_ERROR(MakeFolders(EntryPath(key).parent_path()));
  return file.Commit(EntryPath(key));
}

void BlobFolder::Trim(uint64_t max_bytes, const std::set<std::string>& in_use) {
  const bool alone = flock(lock_.get(), LOCK_EX | LOCK_NB) == 0;
  const int64_t before_ns = alone ? INT64_MAX : std::time(nullptr) * kNanosPerSecond - kDayNanos;
  const std::vector<StoredFile> files = ListStored(folder_);
  uint64_t total = 0;
  for (const StoredFile& file : files) total += file.bytes;
  for (const StoredFile& file : files) {
    if (total <= max_bytes || file.time_ns >= before_ns) break;
    if (!in_use.contains(file.path.filename()) && unlink(file.path.c_str()) == 0) total -= file.bytes;
  }
  flock(lock_.get(), LOCK_SH);
}

}  // namespace kiln
