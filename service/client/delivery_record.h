#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/files.h"

namespace kiln {

// Digests, by their files' paths from an output folder.
using DigestsByPath = std::map<std::string, std::string>;

// What Kiln has written in one output folder, by file set. It depends on nothing but those files and their
// manifests' places, so it can be committed with them. docs/jobs.md describes the file.
class DeliveryRecord {
 public:
  static constexpr const char* kFileName = ".kiln-files.json";

  struct Set {
    // From the output folder. Empty if no manifest lists the set.
    std::string manifest;
    DigestsByPath files;
  };

  // Empty if the folder has none. One that is damaged counts as none, which only means that less is removed.
  static DeliveryRecord Read(const Path& folder);
  // Empty if there is nothing to record.
  std::string Text() const;

  // For files that another job has replaced.
  void Forget(const std::set<std::string>& paths);
  // Adds to a set, of which only a part was made.
  void Extend(const std::string& name, const Set& part);
  // Returns what the set had before. With no files, the set is dropped.
  DigestsByPath Replace(const std::string& name, Set set);
  // Drops the manifest's sets that are not `listed`, and returns their files.
  DigestsByPath DropUnlisted(const std::string& manifest, const std::set<std::string>& listed);

 private:
  std::map<std::string, Set> sets_;
};

}  // namespace kiln
