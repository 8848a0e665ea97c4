// Works out what a project's bake.json files and batches will write. `kiln check` treats those files as
// present, so that a project passes before anything has been built.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/trees.h"
#include "jobs/batch.h"

namespace kiln {

class PlannedOutputs {
 public:
  // Returns the bake.json files and batches beside `path`, and the models that they bake. A task needs these
  // among its inputs in order to construct this class.
  static std::vector<std::string> FilesFor(const std::string& path, const InputTree& inputs);

  // Reads each bake.json beside `path` and every input batch. Their problems are left to their own checks.
  PlannedOutputs(const std::string& path, const InputTree& inputs);

  // Returns whether a job other than `asker` will write what a reference or glob in `path` names.
  bool WillWrite(std::string_view reference, std::string_view asker = "") const;
  // Returns whether a sprite of this name will be baked, in whatever folder.
  bool WillBake(const std::string& sprite) const;
  // Returns the folders that the jobs which read `path` give for this flag, as references from `path`.
  std::vector<std::string> FoldersFor(std::string_view flag) const;

 private:
  struct PlannedJob {
    std::string batch;
    BatchJob job;
  };

  void AddSprites(const std::string& manifest);
  void AddSprites(const PlannedJob& planned);

  std::string path_;
  const InputTree& inputs_;
  std::vector<PlannedJob> jobs_;
  std::set<std::string> sprites_;
};

// Returns the jobs of a batch as far as they can be read, or none if the file is not a batch.
std::vector<BatchJob> JobsOfBatch(const std::string& path, const InputTree& inputs);

// Returns the files that a path or glob in a batch matches, and those in the folders that it matches.
std::vector<std::string> FilesAt(const std::string& batch, const std::string& glob, const InputTree& inputs);

}  // namespace kiln
