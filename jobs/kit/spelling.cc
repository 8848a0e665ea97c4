#include "jobs/kit/spelling.h"

#include <vector>

#include "base/tree_path.h"

namespace kiln {

std::optional<Path> FindIgnoringCase(Path folder, const Path& relative) {
  for (const Path& part : relative) {
    std::error_code error;
    if (std::filesystem::status(folder / part, error).type() != std::filesystem::file_type::not_found) {
      folder /= part;
      continue;
    }
    std::vector<Path> matches;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, error)) {
      if (FoldPath(entry.path().filename().native()) == FoldPath(part.native())) matches.push_back(entry);
    }
    if (matches.size() != 1) return std::nullopt;
    folder = matches.front();
  }
  return folder;
}

}  // namespace kiln
