#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "kiln/v1/jobs.pb.h"
#include "service/client/destination.h"

namespace kiln {

// One of a job's inputs, and where it lies on this machine.
struct SourceFile {
  // Its path within the job's input tree.
  std::string path;
  Path location;
  // The digest of its content when the job was submitted.
  std::string sha256;
};

// A job's inputs, which delivery must leave alone by whatever path or link it reaches them.
class SourceFiles {
 public:
  SourceFiles() = default;
  explicit SourceFiles(std::vector<SourceFile> files);

  // Finds the inputs of a job that another run of `kiln` submitted, which `results` list. It looks from the
  // working folder, and from wherever one of them lies unchanged in a folder that is about to be written in.
  static SourceFiles Find(const v1::ListResultsResponse& results, const Destination& destination);

  // Returns the inputs that are the same file as `path`, by inode.
  std::vector<const SourceFile*> At(const Path& path) const;
  // Returns any input that lies below `folder`, or null.
  const SourceFile* Below(const Path& folder) const;
  // Returns the input with this path in the input tree, or null if there is none or it has changed since.
  const SourceFile* Unchanged(const std::string& path) const;

 private:
  std::vector<SourceFile> files_;
  // Both maps give indices into `files_`.
  std::multimap<std::pair<dev_t, ino_t>, size_t> by_inode_;
  // The key is a folder's real path, with a slash at its end.
  std::map<std::string, size_t> by_folder_;
};

}  // namespace kiln
