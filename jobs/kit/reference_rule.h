#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace kiln {

// Decides which files on the submitter's machine a file may refer to, so that a downloaded one cannot have
// private files uploaded. docs/jobs.md states the rule.
class ReferenceRule {
 public:
  // `roots` are the working folder and each --root, and `home` may be empty. All are absolute.
  ReferenceRule(const std::vector<Path>& roots, const Path& home);

  // Returns why a file in `folder` may not refer to `target`, or "" if it may. Both are absolute.
  std::string WhyForbidden(const Path& folder, const Path& target) const;

 private:
  // Returns the home of the folder's owner, which under sudo or in a service is not $HOME.
  const Path& HomeOfOwner(const Path& folder) const;
  // Returns the real `folder`, and those above it that a reference from there may climb to.
  std::vector<Path> ReachOf(const Path& folder) const;

  // Each root is here twice: as it was written, and with links followed.
  std::vector<Path> roots_;
  Path home_;
  mutable std::map<uid_t, Path> owners_homes_;
};

// Returns whether a relative path names a hidden file, or passes through a hidden folder.
bool NamesHidden(const Path& relative);

}  // namespace kiln
