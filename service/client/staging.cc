#include "service/client/staging.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <sstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours kAbandonedAfter{1};

void RemoveTemporaryFiles(const Path& folder, fs::file_time_type older_than) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with(kTemporaryPrefix) &&
        entry->last_write_time(error) < older_than)
      unlink(entry->path().c_str());
  }
}

}  // namespace

void ClearAbandonedFiles(const Path& folder) {
  RemoveTemporaryFiles(folder, fs::file_time_type::clock::now() - kAbandonedAfter);
}

StagingArea::StagingArea(Path output_folder) : output_folder_(std::move(output_folder)) {
  // We hold the folder's lock, so any journal there was left by a dead process.
  std::istringstream abandoned(ReadFile(journal()).value_or(""));
  for (std::string folder; std::getline(abandoned, folder, '\0');)
    RemoveTemporaryFiles(output_folder_ / folder, fs::file_time_type::max());
}

StagingArea::~StagingArea() {
  files_.clear();
  unlink(journal().c_str());
  // The deepest folders are removed first. One that now holds a file stays.
  std::ranges::sort(new_folders_, std::greater());
  for (const Path& folder : new_folders_) rmdir(folder.c_str());
}

Path StagingArea::journal() const { return output_folder_ / (std::string(kTemporaryPrefix) + "journal"); }

absl::Status StagingArea::Prepare(const std::set<Path>& folders) {
  if (folders.empty()) return absl::OkStatus();
  std::error_code error;
  const Path start = fs::absolute(output_folder_, error).lexically_normal();
  std::string list;
  for (const Path& folder : folders)
    list += fs::absolute(folder, error).lexically_normal().lexically_relative(start).native() + '\0';
  KILN_RETURN_IF_ERROR(WriteFile(journal(), list));
  for (const Path& folder : folders) {
    for (Path above = folder; above.has_relative_path() && !fs::exists(above, error);
         above = above.parent_path())
      new_folders_.push_back(above);
    KILN_RETURN_IF_ERROR(MakeFolders(folder));
  }
  return absl::OkStatus();
}

absl::Status StagingArea::Add(const IncomingBlob& incoming, const Path& path) {
  KILN_ASSIGN_OR_RETURN(PendingFile file, ReceiveBlob(incoming, path.parent_path()));
  return files_.emplace_back(std::move(file), path).first.Close();
}

absl::Status StagingArea::Commit() {
  for (auto& [file, path] : files_) KILN_RETURN_IF_ERROR(file.Commit(path));
  new_folders_.clear();
  return absl::OkStatus();
}

}  // namespace kiln
