#pragma once

#include <set>
#include <string>

#include "base/files.h"
#include "tests/support/status.h"

namespace kiln {

// A folder for one test.
class TestFolder {
 public:
  const Path& path() const { return folder_.path(); }
  Path operator/(const std::string& name) const { return path() / name; }

  Path Write(const std::string& name, std::string_view content) const {
    Must(WriteFile(*this / name, content));
    return *this / name;
  }

  // Every file at any depth.
  std::set<std::string> Files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      if (!entry.is_directory()) names.insert(entry.path().lexically_relative(path()));
    }
    return names;
  }

 private:
  ScratchFolder folder_ = Must(ScratchFolder::Create(std::filesystem::canonical(testing::TempDir())));
};

}  // namespace kiln
