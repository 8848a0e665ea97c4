#include "service/client/source_files.h"

#include <sys/stat.h>

#include <optional>
#include <set>

#include "base/tree_path.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::optional<std::pair<dev_t, ino_t>> InodeOf(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

std::string RealFolder(const Path& folder) { return RealPath(folder) / ""; }

std::set<Path> FoldersWrittenIn(const v1::ListResultsResponse& results, const Destination& destination) {
  std::set<Path> folders;
  for (const v1::File& file : results.files()) {
    if (const auto location = destination.Locate(file.path())) folders.insert(location->path().parent_path());
  }
  for (const v1::FileSet& set : results.file_sets()) {
    const auto location = set.exclusive() ? destination.Locate(set.folder()) : std::nullopt;
    if (!location) continue;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(location->path(), error), end; entry != end;
         entry.increment(error)) {
      if (entry->is_directory(error)) folders.insert(*entry);
    }
  }
  return folders;
}

// Returns where the input tree's root lies, given that the input at `path` is `file`.
Path RootOf(const Path& file, const std::string& path) {
  Path root = RealPath(file.parent_path());
  for (std::string_view folder = FolderOf(path); !folder.empty(); folder = FolderOf(folder))
    root = root.parent_path();
  return root;
}

}  // namespace

SourceFiles::SourceFiles(std::vector<SourceFile> files) : files_(std::move(files)) {
  std::set<Path> folders;
  for (size_t i = 0; i < files_.size(); ++i) {
    const Path& location = files_[i].location;
    const auto inode = InodeOf(location);
    if (!inode) continue;
    by_inode_.emplace(*inode, i);
    if (folders.insert(location.parent_path()).second)
      by_folder_.emplace(RealFolder(location.parent_path()), i);
    if (std::error_code error; fs::is_symlink(location, error))
      by_folder_.emplace(RealFolder(RealPath(location).parent_path()), i);
  }
}

SourceFiles SourceFiles::Find(const v1::ListResultsResponse& results, const Destination& destination) {
  std::multimap<std::string_view, const v1::File*> by_name;
  for (const v1::File& input : results.inputs()) {
    if (input.unavailable().empty()) by_name.emplace(FileNameOf(input.path()), &input);
  }
  std::vector<SourceFile> files;
  std::set<Path> roots = {RealPath(Path(".") / results.input_folder())};
  for (const Path& folder : FoldersWrittenIn(results, destination)) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const auto [first, last] = by_name.equal_range(entry->path().filename().native());
      const bool may_be_input = first != last && entry->is_regular_file(error);
      const std::string digest = may_be_input ? DigestOfFile(*entry).value_or("") : "";
      for (auto named = first; named != last; ++named) {
        if (named->second->blob().sha256() != digest) continue;
        files.push_back({named->second->path(), *entry, digest});
        roots.insert(RootOf(*entry, named->second->path()));
      }
    }
  }
  for (const Path& root : roots) {
    for (const auto& [name, input] : by_name)
      files.push_back({input->path(), root / input->path(), input->blob().sha256()});
  }
  return SourceFiles(std::move(files));
}

std::vector<const SourceFile*> SourceFiles::At(const Path& path) const {
  std::vector<const SourceFile*> found;
  const auto inode = InodeOf(path);
  if (!inode) return found;
  for (auto [entry, end] = by_inode_.equal_range(*inode); entry != end; ++entry)
    found.push_back(&files_[entry->second]);
  return found;
}

const SourceFile* SourceFiles::Below(const Path& folder) const {
  const std::string start = RealFolder(folder);
  const auto next = by_folder_.lower_bound(start);
  return next != by_folder_.end() && next->first.starts_with(start) ? &files_[next->second] : nullptr;
}

const SourceFile* SourceFiles::Unchanged(const std::string& path) const {
  for (const SourceFile& file : files_) {
    if (file.path == path && DigestOfFile(file.location).value_or("") == file.sha256) return &file;
  }
  return nullptr;
}

}  // namespace kiln
