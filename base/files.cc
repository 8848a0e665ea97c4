#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/digest.h"

namespace kiln {
namespace {

std::string TemporaryName() { return fmt::format("{}{}", kTemporaryPrefix, RandomHex(16)); }

absl::Status ReadChunks(const Descriptor& file, const Path& name, const ChunkSink& sink) {
  constexpr size_t kChunkBytes = size_t{1} << 20;
  const auto buffer = std::make_unique_for_overwrite<char[]>(kChunkBytes);
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer.get(), kChunkBytes));
    if (count < 0) return FileError(errno, "read", name);
    if (count == 0) return absl::OkStatus();
    KILN_RETURN_IF_ERROR(sink({buffer.get(), static_cast<size_t>(count)}));
  }
}

}  // namespace

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

absl::Status FileError(int error_number, std::string_view action, const Path& path) {
  const std::string message =
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error_number));
  if (error_number == ENOENT) return absl::NotFoundError(message);
  if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG) {
    return absl::ResourceExhaustedError(message);
  }
  return absl::InternalError(message);
}

absl::StatusOr<Descriptor> OpenToRead(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return FileError(errno, "read", path);
  return file;
}

absl::Status ReadChunks(const Path& path, const ChunkSink& sink) {
  KILN_ASSIGN_OR_RETURN(const Descriptor file, OpenToRead(path));
  return ReadChunks(file, path, sink);
}

absl::StatusOr<std::string> ReadFile(const Path& path) {
  KILN_ASSIGN_OR_RETURN(const Descriptor file, OpenToRead(path));
  return ReadFile(file, path);
}

absl::StatusOr<std::string> ReadFile(const Descriptor& file, const Path& name) {
  std::string bytes;
  if (struct stat status{}; fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode))
    bytes.reserve(status.st_size);
  KILN_RETURN_IF_ERROR(ReadChunks(file, name, [&](std::string_view chunk) {
    bytes += chunk;
    return absl::OkStatus();
  }));
  return bytes;
}

absl::StatusOr<std::string> DigestOfFile(const Path& path) {
  Hasher hasher;
  KILN_RETURN_IF_ERROR(ReadChunks(path, [&](std::string_view chunk) {
    hasher.Add(chunk);
    return absl::OkStatus();
  }));
  return hasher.Finish();
}

Path RealPath(const Path& path) {
  std::error_code error;
  const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path.lexically_normal() : real;
}

bool Holds(const Path& folder, const Path& path) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

absl::Status MakeFolders(const Path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  return error ? FileError(error.value(), "create the folder", folder) : absl::OkStatus();
}

absl::Status MakePrivateFolder(const Path& folder) {
  KILN_RETURN_IF_ERROR(MakeFolders(folder));
  KeepPrivate(folder);
  return absl::OkStatus();
}

void KeepPrivate(const Path& path) {
  struct stat status {};
  // A sticky folder, such as /tmp, is meant for everyone.
  if (stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() && (status.st_mode & S_ISVTX) == 0)
    chmod(path.c_str(), status.st_mode & S_IRWXU);
}

absl::Status MoveFile(const Path& from, const Path& to) {
  return rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus() : FileError(errno, "write", to);
}

absl::Status SyncFolder(const Path& folder) {
  const Descriptor file(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return file.is_open() && fsync(file.get()) == 0 ? absl::OkStatus() : FileError(errno, "sync", folder);
}

absl::StatusOr<Descriptor> LockExclusively(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file.is_open()) return FileError(errno, "open", path);
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  return errno == EWOULDBLOCK ? absl::AlreadyExistsError(path.string() + " is locked")
                              : FileError(errno, "lock", path);
}

Descriptor LockFolder(const Path& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  return lock;
}

absl::StatusOr<PendingFile> PendingFile::Create(const Path& folder) {
  Path path = folder / TemporaryName();
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) return FileError(errno, "write in", folder);
  return PendingFile(std::move(path), std::move(file));
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : path_(std::exchange(other.path_, {})), file_(std::move(other.file_)) {}

PendingFile::~PendingFile() {
  if (!path_.empty()) unlink(path_.c_str());
}

absl::Status PendingFile::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(file_.get(), bytes.data(), bytes.size()));
    if (count < 0) return FileError(errno, "write in", path_.parent_path());
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status PendingFile::Close(bool sync) {
  const Descriptor file = std::move(file_);
  if (sync && file.is_open() && fsync(file.get()) != 0) {
    return FileError(errno, "write in", path_.parent_path());
  }
  return absl::OkStatus();
}

absl::Status PendingFile::Commit(const Path& path) {
  KILN_RETURN_IF_ERROR(Close());
  KILN_RETURN_IF_ERROR(MoveFile(path_, path));
  path_.clear();
  return absl::OkStatus();
}

absl::Status WriteFile(const Path& path, std::string_view bytes) {
  KILN_RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  KILN_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path.parent_path()));
  KILN_RETURN_IF_ERROR(file.Append(bytes));
  return file.Commit(path);
}

absl::StatusOr<ScratchFolder> ScratchFolder::Create(const Path& parent) {
  Path path = parent / TemporaryName();
  KILN_RETURN_IF_ERROR(MakePrivateFolder(path));
  return ScratchFolder(std::move(path));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace kiln
