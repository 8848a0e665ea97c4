#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"

namespace kiln {

using Path = std::filesystem::path;
using ChunkSink = std::function<absl::Status(std::string_view)>;

// How the names of temporary files and folders begin, for sweeping up after a killed process.
inline constexpr std::string_view kTemporaryPrefix = ".kiln-part-";

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return fd_; }
  bool is_open() const { return fd_ >= 0; }
  // For a library that will close it.
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

// "cannot <action> <path>: <reason>". A missing file is NotFound and a full disk ResourceExhausted.
absl::Status FileError(int error_number, std::string_view action, const Path& path);

// Passes a file to `sink` in chunks of at most 1 MiB, and stops at the sink's first error.
absl::Status ReadChunks(const Path& path, const ChunkSink& sink);
absl::StatusOr<std::string> ReadFile(const Path& path);
absl::StatusOr<Descriptor> OpenToRead(const Path& path);
// For a file that is open already. `name` is for errors.
absl::StatusOr<std::string> ReadFile(const Descriptor& file, const Path& name);
absl::StatusOr<std::string> DigestOfFile(const Path& path);

// Absolute, with links followed as far as it exists.
Path RealPath(const Path& path);
// Whether `path` is `folder` or lies below it, by their text alone.
bool Holds(const Path& folder, const Path& path);

absl::Status MakeFolders(const Path& folder);
// The same, and then only its owner may enter it. One that another user owns keeps its permissions.
absl::Status MakePrivateFolder(const Path& folder);
// Takes away others' access to a file or folder, if it exists and is this user's.
void KeepPrivate(const Path& path);
absl::Status MoveFile(const Path& from, const Path& to);
// Makes renames into `folder` survive a power cut.
absl::Status SyncFolder(const Path& folder);

// Takes an exclusive lock that ends with the descriptor or the process. AlreadyExists if another holds it.
absl::StatusOr<Descriptor> LockExclusively(const Path& path);

// Waits for an exclusive lock on a folder, without writing in it. Where the file system has no locks, it goes
// on.
Descriptor LockFolder(const Path& folder);

// A file that appears whole or not at all: written under a temporary name, and removed unless committed.
class PendingFile {
 public:
  // `folder` must exist, on the same file system as the final path.
  static absl::StatusOr<PendingFile> Create(const Path& folder);
  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  // The temporary name, for a library that writes by name.
  const Path& path() const { return path_; }
  absl::Status Append(std::string_view bytes);
  // Ends writing and frees the descriptor. With `sync`, the bytes are on the disk when it returns.
  absl::Status Close(bool sync = false);
  absl::Status Commit(const Path& path);

 private:
  PendingFile(Path path, Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}

  Path path_;
  Descriptor file_;
};

// Replaces or creates a file in one step, along with its folder.
absl::Status WriteFile(const Path& path, std::string_view bytes);

// A new, private folder that is removed, with its content, when this goes.
class ScratchFolder {
 public:
  static absl::StatusOr<ScratchFolder> Create(const Path& parent);
  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  explicit ScratchFolder(Path path) : path_(std::move(path)) {}

  Path path_;
};

}  // namespace kiln
