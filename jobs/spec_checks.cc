#include "jobs/spec_checks.h"

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {

absl::Status RequireTreePaths(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path.empty() || IsTreePath(path)) continue;
    return absl::InvalidArgumentError('"' + Printable(path) + "\" is not a usable path");
  }
  return absl::OkStatus();
}

}  // namespace kiln
