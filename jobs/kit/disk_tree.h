#pragma once

#include "formats/references.h"

namespace kiln {

// The files on the submitter's machine. Paths are absolute, or start at the process's working folder. It only
// finds files; InputList decides whether they may be sent.
class DiskTree : public NameTree {
 public:
  // A symbolic link that leads nowhere does not exist, and a path that cannot be looked at does.
  bool Exists(const std::string& path) const override;
  // Follows no link to a folder, and stops just past a job's limit on files, for the submission to refuse.
  std::vector<std::string> ListFiles(const std::string& folder, size_t depth) const override;

 private:
  std::vector<std::string> ListNames(const std::string& folder) const override;
};

}  // namespace kiln
