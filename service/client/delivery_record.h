#pragma once

#include <map>
#include <set>
#include <string>

#include "base/files.h"

namespace kiln {

// Maps each file's path, relative to an output folder, to its digest.
using DigestsByPath = std::map<std::string, std::string>;

// What Kiln has written in one output folder, by file set. It depends on nothing but those files and their
// manifests' places, so it can be committed with them. docs/jobs.md describes the file.
class DeliveryRecord {
 public:
  static constexpr const char* kFileName = ".kiln-files.json";

  struct Set {
    // The path of the manifest that lists the set, relative to the output folder. It is empty if none does.
    std::string manifest;
    DigestsByPath files;
  };

  // Reads a folder's record. A missing or damaged one reads as empty, which only means that less is removed.
  static DeliveryRecord Read(const Path& folder);
  // Returns the file's content, or "" if there is nothing to record.
  std::string Text() const;

  // Returns the digest of the file that Kiln wrote at that path, or "".
  std::string DigestAt(const std::string& path) const;

  // Removes those paths from every set, because another job has replaced the files.
  void Forget(const std::set<std::string>& paths);
  // Adds files to a set, for a job that made only a part of it.
  void Extend(const std::string& name, const Set& part);
  // Replaces a set, and returns the files that it had. A set with no files is dropped.
  DigestsByPath Replace(const std::string& name, Set set);
  // Drops the manifest's sets that are not `listed`, and returns their files.
  DigestsByPath DropUnlisted(const std::string& manifest, const std::set<std::string>& listed);

 private:
  std::map<std::string, Set> sets_;
};

}  // namespace kiln
