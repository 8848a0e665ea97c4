// All that a task sees of the disk. Paths are tree paths (base/tree_path.h), never the host's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "formats/problems.h"

namespace kiln {

// Two reasons for a file to be unavailable that readers look for.
inline constexpr std::string_view kLeavesFolder = "is a symbolic link that leads out of the folder";
inline constexpr std::string_view kNotSent = "was not sent, as nothing names it";

class InputTree {
 public:
  struct Entry {
    Path location;
    std::string sha256;
    uint64_t size = 0;
    // If set, why the submitter could not supply the file, such as "is a folder".
    std::string unavailable;
    // If set, this gives the content, which is part of another file. An error's message is the whole reason.
    std::function<absl::StatusOr<std::string>()> extract;
  };

  // Opens an entry's content for reading. Several threads may call it at once.
  using Opener = std::function<absl::StatusOr<Descriptor>(const Entry&)>;

  // By default, each entry's content is at its `location`.
  explicit InputTree(
      std::map<std::string, Entry> entries,
      Opener open = [](const Entry& entry) { return OpenToRead(entry.location); })
      : entries_(std::move(entries)), open_(std::move(open)) {}

  struct Resolved {
    std::string path;
    // The highest folder on the way there.
    std::string via;
  };

  // The file that `reference`, written in the file `from`, means.
  std::optional<Resolved> Resolve(const std::string& from, std::string_view reference) const;

  // The files that a glob in `from` matches. A reference with no wildcards gives one path, even if it is
  // missing.
  std::vector<std::string> Match(const std::string& from, std::string_view reference) const;

  bool Contains(const std::string& path) const { return entries_.contains(path); }
  // At any depth.
  std::vector<std::string> FilesBelow(const std::string& folder) const;

  // Each gives the file's content, or adds a problem that says why not.
  std::optional<std::string> Read(const std::string& path, Problems& problems) const;
  std::optional<std::string> ReadReference(const Place& from, std::string_view reference,
                                           Problems& problems) const;

  // As in Entry, or "".
  std::string WhyUnavailable(const std::string& path) const;
  // "" if it is missing.
  std::string Sha256Of(const std::string& path) const {
    return Contains(path) ? entries_.at(path).sha256 : "";
  }
  // 0 if it is missing.
  uint64_t SizeOf(const std::string& path) const;
  // For a file too large to hold in memory. Its digest is not checked, so its format should have its own.
  std::optional<Descriptor> Open(const std::string& path, Problems& problems) const;

  // Several threads may read at once. Not OK if a read failed through the machine's fault, whatever problem
  // was reported for it.
  const absl::Status& fault() const { return fault_; }

 private:
  std::optional<std::string> Load(const std::string& path, const Place& place, std::string_view subject,
                                  Problems& problems) const;

  absl::StatusOr<std::string> ReadWhole(const std::string& path) const;
  void Fail(const absl::Status& status, const Place& place, Problems& problems) const;

  std::map<std::string, Entry> entries_;
  Opener open_;
  mutable absl::Status fault_;
};

class OutputTree {
 public:
  struct Entry {
    std::string sha256;
    uint64_t size = 0;
  };

  // Each file is kept in `folder` under its digest.
  explicit OutputTree(Path folder) : folder_(std::move(folder)) {}

  absl::Status Write(const std::string& path, std::string_view bytes);
  // The same for what an encoder returns, whose error is passed on.
  absl::Status WriteEncoded(const std::string& path, const absl::StatusOr<std::string>& bytes) {
    return bytes.ok() ? Write(path, *bytes) : bytes.status();
  }

  // For a file too large to hold in memory: begin it, write to it, and have it adopted.
  absl::StatusOr<PendingFile> Begin() const { return PendingFile::Create(folder_); }
  absl::Status Adopt(const std::string& path, PendingFile file);

  // Asks for the file that is delivered at this path to be removed. It must be one of the plan's replaceable
  // inputs.
  void Remove(const std::string& path) { removals_.push_back(path); }

  const std::map<std::string, Entry>& entries() const { return entries_; }
  const std::vector<std::string>& removals() const { return removals_; }

 private:
  absl::Status CheckPath(const std::string& path) const;

  Path folder_;
  std::map<std::string, Entry> entries_;
  std::vector<std::string> removals_;
};

}  // namespace kiln
