#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/digest.h"
#include "formats/trees.h"
#include "tests/support/folder.h"

namespace kiln {

using Files = std::map<std::string, std::string>;

inline InputTree TreeOf(const TestFolder& folder, const Files& files) {
  std::map<std::string, InputTree::Entry> entries;
  for (const auto& [path, content] : files) {
    entries[path] = {folder.Write(path, content), DigestOf(content), content.size()};
  }
  return InputTree(entries);
}

// Each problem as "severity code where".
inline std::vector<std::string> Places(const Problems& problems) {
  std::vector<std::string> places;
  for (const Problem& problem : problems.list()) {
    places.push_back((problem.severity == Severity::kError ? "error " : "warning ") + problem.code + ' ' +
                     problem.place.where);
  }
  return places;
}

}  // namespace kiln
