// What bake.json files and batches will make. `kiln check` counts that as there, so that a project checks
// before anything has been built.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/trees.h"
#include "jobs/batch.h"

namespace kiln {

class Forecast {
 public:
  // The files beside `path` that may make what it needs, with all that tells what they will make. A task that
  // makes a Forecast must be given them.
  static std::vector<std::string> FilesFor(const std::string& path, const InputTree& inputs);

  // Takes the bake.json files beside `path`, and every batch among a task's inputs. Faults in them are left
  // for their own checks.
  Forecast(const std::string& path, const InputTree& inputs);

  // Whether a batch's job will write the file or folder that `reference` names, or something that it matches.
  // With `asker`, the job of that name does not count.
  bool Makes(std::string_view reference, std::string_view asker = "") const;
  // In whatever folder, since that is chosen when baking.
  bool Bakes(const std::string& sprite) const;
  // What the batches' jobs that read `path` give for a flag that names a folder, as references from `path`.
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

// The jobs of a batch among the inputs, as far as it can be read.
std::vector<BatchJob> JobsOfBatch(const std::string& path, const InputTree& inputs);

// The files that a batch's path or glob matches, and those in the folders that it matches.
std::vector<std::string> FilesAt(const std::string& batch, const std::string& glob, const InputTree& inputs);

}  // namespace kiln
