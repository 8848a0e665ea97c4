// A task sees only these files, which it reads and writes by tree path (base/tree_path.h), never the host's.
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
#include "formats/references.h"

namespace kiln {

// Readers look for these two values of an entry's `unavailable`.
inline constexpr std::string_view kLeavesFolder = "is a symbolic link that leads out of the folder";
inline constexpr std::string_view kNotSent = "was not sent, as nothing names it";

// The files that a task may read. Several threads may use it at once.
class InputTree : public NameTree {
 public:
  struct Entry {
    Path location;
    std::string sha256;
    uint64_t size = 0;
    // Why the submitter could not send the file, such as "is a folder". It is "" for a file that was sent.
    std::string unavailable;
    // Returns the content of a file that is stored inside another. An error's message is shown as it is.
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
    // The highest folder that the reference passes through. A task's tree must reach up to it.
    std::string via;
  };

  // Returns the file that `reference`, written in the file `from`, means.
  std::optional<Resolved> Resolve(const std::string& from, std::string_view reference) const;

  // Returns the files that a glob in `from` matches. Without wildcards it gives one path, even if missing.
  std::vector<std::string> Match(const std::string& from, std::string_view reference) const;

  // Returns the path of the file in `folder` that has this name in any letter case, or "".
  std::string FindFile(std::string_view folder, const std::string& name) const;

  bool Contains(const std::string& path) const { return entries_.contains(path); }
  // Returns the paths of the files below `folder`, at any depth, in sorted order.
  std::vector<std::string> FilesBelow(const std::string& folder) const;

  // Each returns the file's content, or adds a problem that says why it cannot.
  std::optional<std::string> Read(const std::string& path, Problems& problems) const;
  std::optional<std::string> ReadReference(const Place& from, std::string_view reference,
                                           Problems& problems) const;
  // Opens a file too large to hold in memory. Its digest is not checked, so its format should have its own.
  std::optional<Descriptor> Open(const std::string& path, Problems& problems) const;

  // These return a field of the file's Entry, or "" or 0 if the file is missing.
  std::string WhyUnavailable(const std::string& path) const;
  std::string Sha256Of(const std::string& path) const {
    return Contains(path) ? entries_.at(path).sha256 : "";
  }
  uint64_t SizeOf(const std::string& path) const;

  // Returns an error if any read failed through the machine's fault, whatever problem was reported for it.
  const absl::Status& fault() const { return fault_; }

 private:
  bool Exists(const std::string& path) const override;
  std::vector<std::string> ListNames(const std::string& folder) const override;
  std::vector<std::string> ListFiles(const std::string& folder, size_t depth) const override;

  std::optional<std::string> Load(const std::string& path, const Place& place, std::string_view subject,
                                  Problems& problems) const;

  absl::StatusOr<std::string> ReadWhole(const std::string& path) const;
  void Fail(const absl::Status& status, const Place& place, Problems& problems) const;

  std::map<std::string, Entry> entries_;
  Opener open_;
  mutable absl::Status fault_;
};

// Collects the files that a task writes.
class OutputTree {
 public:
  struct Entry {
    std::string sha256;
    uint64_t size = 0;
  };

  // Each file is kept in `folder` under its digest.
  explicit OutputTree(Path folder) : folder_(std::move(folder)) {}

  absl::Status Write(const std::string& path, std::string_view bytes);
  // Writes what an encoder returned, or passes its error on.
  absl::Status WriteEncoded(const std::string& path, const absl::StatusOr<std::string>& bytes) {
    return bytes.ok() ? Write(path, *bytes) : bytes.status();
  }

  // To write a file too large to hold in memory, call Begin, append to the file, and pass it to Adopt.
  absl::StatusOr<PendingFile> Begin() const { return PendingFile::Create(folder_); }
  absl::Status Adopt(const std::string& path, PendingFile file);

  // Asks for the file delivered at `path` to be removed. It must be one of the plan's replaceable inputs.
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
