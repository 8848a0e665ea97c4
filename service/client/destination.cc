#include "service/client/destination.h"

#include <unistd.h>

#include <cerrno>

#include "base/tree_path.h"

namespace kiln {

std::optional<Destination::Location> Destination::Locate(const std::string& tree_path) const {
  for (const OutputRedirect& redirect : redirects) {
    if (tree_path == redirect.from) return Location{redirect.to};
    if (const auto below = PathBelow(redirect.from, tree_path)) return Location{redirect.to, *below};
  }
  return folder.empty() ? std::nullopt : std::optional(Location{folder, tree_path});
}

absl::Status Destination::CheckWritable() const {
  for (const OutputRedirect& redirect : redirects) KILN_RETURN_IF_ERROR(kiln::CheckWritable(redirect.to));
  return folder.empty() ? absl::OkStatus() : kiln::CheckWritable(folder);
}

absl::Status CheckWritable(const Path& folder) {
  std::error_code error;
  Path nearest = folder;
  while (nearest.has_relative_path() && !std::filesystem::exists(nearest, error))
    nearest = nearest.parent_path();
  if (nearest.empty()) nearest = ".";
  if (!IsFolder(nearest)) return FileError(ENOTDIR, "create the folder", folder);
  return access(nearest.c_str(), W_OK | X_OK) == 0 ? absl::OkStatus() : FileError(errno, "write in", nearest);
}

}  // namespace kiln
