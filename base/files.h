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

// Temporary files and folders start with this, so that those of a killed process can be found and removed.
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
  // Gives up ownership, for a library that will close the descriptor itself.
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

// Turns an errno into "cannot <action> <path>: <reason>". A missing file gives NotFound, and a full disk
// ResourceExhausted.
absl::Status FileError(int error_number, std::string_view action, const Path& path);

// Passes a file to `sink` in chunks of at most 1 MiB, and stops at the sink's first error.
absl::Status ReadChunks(const Path& path, const ChunkSink& sink);
absl::StatusOr<std::string> ReadFile(const Path& path);
absl::StatusOr<Descriptor> OpenToRead(const Path& path);
// Reads a file that is already open. `name` is used only in errors.
absl::StatusOr<std::string> ReadFile(const Descriptor& file, const Path& name);
absl::StatusOr<std::string> DigestOfFile(const Path& path);

// Makes a path absolute, and follows the links in the part of it that exists.
Path RealPath(const Path& path);
// Returns whether `path` is `folder` or lies below it. It compares their text, and follows no links.
bool Holds(const Path& folder, const Path& path);

absl::Status MakeFolders(const Path& folder);
// Makes a folder that only its owner may enter. If another user owns it, it keeps its permissions.
absl::Status MakePrivateFolder(const Path& folder);
// Takes away others' access to a file or folder, if it exists and is this user's.
void KeepPrivate(const Path& path);
absl::Status MoveFile(const Path& from, const Path& to);
// Makes renames into `folder` survive a power cut.
absl::Status SyncFolder(const Path& folder);

// Takes an exclusive lock that ends with the descriptor or the process. AlreadyExists if another holds it.
absl::StatusOr<Descriptor> LockExclusively(const Path& path);

// Waits for an exclusive lock, without writing in the folder. Returns at once if locks are unsupported.
Descriptor LockFolder(const Path& folder);

// A file that appears whole or not at all. It has a temporary name until Commit, and is otherwise removed.
class PendingFile {
 public:
  // `folder` must exist, on the same file system as the final path.
  static absl::StatusOr<PendingFile> Create(const Path& folder);
  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  // Returns the temporary name, for a library that opens files by name.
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

// A new, private folder that the destructor removes with all of its content.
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

// Follows links. A path that cannot be looked at is no folder.
inline bool IsFolder(const Path& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

}  // namespace kiln
