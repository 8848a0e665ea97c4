#pragma once

#include <string>
#include <vector>

#include "base/status.h"

namespace kiln {

// InvalidArgument for the first path of a spec that could leave its tree. "", the tree's root, passes.
absl::Status RequireTreePaths(const std::vector<std::string>& paths);

}  // namespace kiln
