#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "kiln/v1/jobs.pb.h"
#include "service/client/destination.h"

namespace kiln {

// One of a job's inputs, where it lies on this machine.
struct SourceFile {
  // Within the input tree.
  std::string path;
  Path location;
  // Of its content when the job was submitted.
  std::string sha256;
};

// A job's inputs, which delivery must leave alone by whatever path or link it reaches them.
class SourceFiles {
 public:
  SourceFiles() = default;
  explicit SourceFiles(std::vector<SourceFile> files);

  // For a job that another run of `kiln` submitted, whose `results` list its inputs. They are looked for from
  // the working folder, and wherever one of them lies, unchanged, in a folder that is about to be written in.
  static SourceFiles Find(const v1::ListResultsResponse& results, const Destination& destination);

  // Those that are the file at `path`.
  std::vector<const SourceFile*> At(const Path& path) const;
  // One that lies below `folder`, or null.
  const SourceFile* Below(const Path& folder) const;
  // The one with this path in the input tree, if it has not changed since. Otherwise null.
  const SourceFile* Unchanged(const std::string& path) const;

 private:
  std::vector<SourceFile> files_;
  // These give places in `files_`.
  std::multimap<std::pair<dev_t, ino_t>, size_t> by_inode_;
  // By real path, with a slash at its end.
  std::map<std::string, size_t> by_folder_;
};

}  // namespace kiln
