#include "formats/trees.h"

#include <fmt/core.h>

#include <mutex>
#include <set>

#include "base/digest.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"

namespace kiln {

bool InputTree::Exists(const std::string& path) const {
  const std::optional<std::string> normal = FollowPath("", path);
  if (!normal) return false;
  const auto below = entries_.lower_bound(*normal + '/');
  return normal->empty() || Contains(*normal) ||
         (below != entries_.end() && PathBelow(*normal, below->first));
}

std::vector<std::string> InputTree::ListNames(const std::string& folder) const {
  std::set<std::string> names;
  for (const std::string& file : ListFiles(folder, SIZE_MAX)) names.insert(file.substr(0, file.find('/')));
  return {names.begin(), names.end()};
}

std::vector<std::string> InputTree::ListFiles(const std::string& folder, size_t /*depth*/) const {
  const std::optional<std::string> normal = FollowPath("", folder);
  std::vector<std::string> files = normal ? FilesBelow(*normal) : std::vector<std::string>();
  for (std::string& file : files) file = *PathBelow(*normal, file);
  return files;
}

std::optional<InputTree::Resolved> InputTree::Resolve(const std::string& from,
                                                      std::string_view reference) const {
  const std::string folder(FolderOf(from));
  const std::optional<Found> found = FindReference(folder, reference);
  const std::string path = found && !found->is_ambiguous ? FollowPath("", found->path).value_or("") : "";
  if (!Contains(path)) return std::nullopt;
  return Resolved{path, HighestFolder(folder, found->relative).value_or("")};
}

std::string InputTree::FindFile(std::string_view folder, const std::string& name) const {
  const std::string path = FindPath(std::string(folder), name).value_or("");
  return Contains(path) ? path : "";
}

std::vector<std::string> InputTree::Match(const std::string& from, std::string_view reference) const {
  if (!HasWildcards(reference)) {
    if (const std::optional<Resolved> found = Resolve(from, reference)) return {found->path};
    const std::vector<std::string> meant = ReferencePaths(reference);
    // The tree does not reach up to a missing file, so that is named as nearly as it can be.
    const std::string missing = FollowPath(FolderOf(from), meant.empty() ? reference : meant.back())
                                    .value_or(JoinPath("…", FileNameOf(reference)));
    return {IsTreePath(missing) ? missing : "…"};
  }
  std::vector<std::string> files;
  for (const Found& found : FindMatches(std::string(FolderOf(from)), reference))
    files.push_back(*FollowPath("", found.path));
  return files;
}

std::vector<std::string> InputTree::FilesBelow(const std::string& folder) const {
  const std::string start = folder.empty() ? "" : folder + '/';
  std::vector<std::string> files;
  for (auto entry = entries_.lower_bound(start); entry != entries_.end() && entry->first.starts_with(start);
       ++entry) {
    files.push_back(entry->first);
  }
  return files;
}

std::optional<std::string> InputTree::Read(const std::string& path, Problems& problems) const {
  if (entries_.contains(path)) return Load(path, {path}, "the file", problems);
  problems.Error("missing-file", {path}, "the file does not exist; check its path");
  return std::nullopt;
}

std::optional<std::string> InputTree::ReadReference(const Place& from, std::string_view reference,
                                                    Problems& problems) const {
  const std::string subject = fmt::format("\"{}\"", Printable(reference, 300));
  if (const auto found = Resolve(from.file, reference)) return Load(found->path, from, subject, problems);
  if (IsUrl(reference)) {
    problems.Error("remote-file", from,
                   subject + " is a URL, and Kiln fetches none; save it beside this file");
  } else if (reference.find_first_of("\b\f\n\r\t") != std::string_view::npos) {
    problems.Error("missing-file", from,
                   subject + R"( holds a control character; for a backslash, write / or \\)");
  } else {
    problems.Error("missing-file", from, subject + " was not found; put it where this file expects it");
  }
  return std::nullopt;
}

std::string InputTree::WhyUnavailable(const std::string& path) const {
  return Contains(path) ? entries_.at(path).unavailable : "";
}

uint64_t InputTree::SizeOf(const std::string& path) const {
  return Contains(path) ? entries_.at(path).size : 0;
}

std::optional<Descriptor> InputTree::Open(const std::string& path, Problems& problems) const {
  if (!Contains(path) || !WhyUnavailable(path).empty()) {
    // Reading it reports why it cannot be opened.
    Read(path, problems);
    return std::nullopt;
  }
  absl::StatusOr<Descriptor> file = open_(entries_.at(path));
  if (file.ok()) return *std::move(file);
  Fail(file.status(), {path}, problems);
  return std::nullopt;
}

std::optional<std::string> InputTree::Load(const std::string& path, const Place& place,
                                           std::string_view subject, Problems& problems) const {
  const Entry& entry = entries_.at(path);
  if (!entry.unavailable.empty()) {
    problems.Error("unreadable-file", place, fmt::format("{} {}", subject, entry.unavailable));
    return std::nullopt;
  }
  if (entry.size > limits::kInputFileBytes) {
    problems.Error("too-large", place,
                   fmt::format("{} has {}, and the limit is {}", subject, ByteSize(entry.size),
                               ByteSize(limits::kInputFileBytes)));
    return std::nullopt;
  }
  absl::StatusOr<std::string> bytes = entry.extract ? entry.extract() : ReadWhole(path);
  if (entry.extract) {
    if (bytes.ok()) return *std::move(bytes);
    problems.Error("unreadable-file", place, MessageOf(bytes.status()));
    return std::nullopt;
  }
  if (bytes.ok() && bytes->starts_with("version https://git-lfs")) {
    problems.Error("unreadable-file", place,
                   fmt::format("{} is only a Git LFS pointer; run `git lfs pull`", subject));
    return std::nullopt;
  }
  // A local run reads the user's own files. One that was saved again must not be cached under its old digest.
  if (bytes.ok() && DigestOf(*bytes) == entry.sha256) return *std::move(bytes);
  Fail(bytes.ok() ? absl::DataLossError(path + " changed after the job was submitted") : bytes.status(),
       place, problems);
  return std::nullopt;
}

absl::StatusOr<std::string> InputTree::ReadWhole(const std::string& path) const {
  KILN_ASSIGN_OR_RETURN(const Descriptor file, open_(entries_.at(path)));
  return ReadFile(file, path);
}

void InputTree::Fail(const absl::Status& status, const Place& place, Problems& problems) const {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  fault_.Update(status);
  problems.Error("unreadable-file", place, MessageOf(status));
}

absl::Status OutputTree::CheckPath(const std::string& path) const {
  if (IsTreePath(path) && entries_.size() < limits::kFilesPerTree) return absl::OkStatus();
  return absl::InternalError("the job may not write " + Printable(path));
}

absl::Status OutputTree::Adopt(const std::string& path, PendingFile file) {
  KILN_RETURN_IF_ERROR(CheckPath(path));
  KILN_ASSIGN_OR_RETURN(const std::string digest, DigestOfFile(file.path()));
  std::error_code error;
  const Entry entry{digest, std::filesystem::file_size(file.path(), error)};
  if (error) return FileError(error.value(), "read", file.path());
  KILN_RETURN_IF_ERROR(file.Commit(folder_ / digest));
  entries_[path] = entry;
  return absl::OkStatus();
}

absl::Status OutputTree::Write(const std::string& path, std::string_view bytes) {
  KILN_RETURN_IF_ERROR(CheckPath(path));
  const Entry entry{DigestOf(bytes), bytes.size()};
  KILN_RETURN_IF_ERROR(WriteFile(folder_ / entry.sha256, bytes));
  entries_[path] = entry;
  return absl::OkStatus();
}

}  // namespace kiln
