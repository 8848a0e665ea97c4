#include "jobs/kit/disk_tree.h"

#include <filesystem>

#include "formats/limits.h"

namespace kiln {

namespace fs = std::filesystem;

bool DiskTree::Exists(const std::string& path) const {
  std::error_code error;
  return fs::status(path, error).type() != fs::file_type::not_found && error != std::errc::filename_too_long;
}

std::vector<std::string> DiskTree::ListNames(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
       entry.increment(error))
    names.push_back(entry->path().filename());
  return names;
}

std::vector<std::string> DiskTree::ListFiles(const std::string& folder, size_t depth) const {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end && files.size() <= limits::kFilesPerTree; entry.increment(error)) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || static_cast<size_t>(entry.depth()) >= depth) entry.disable_recursion_pending();
    if (std::error_code unknown; !hidden && entry->is_regular_file(unknown))
      files.push_back(entry->path().lexically_relative(folder));
  }
  return files;
}

}  // namespace kiln
