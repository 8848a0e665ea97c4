// Opens a pack as Dereth does, and says what it would refuse, what it would drop, and what could be better.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/progress.h"
#include "formats/artpack/advice.h"

namespace kiln::art {

struct OpenedModel {
  // One for each of the manifest's, as far as it could be read.
  std::vector<LevelFacts> levels;
  // What was found in reading it. With an error, it is dropped.
  Problems problems;
};

struct OpenedSurface {
  // With an error, it is dropped.
  Problems problems;
  // Those of its detail, grit, metal map or clear map, without which the client still draws it.
  Problems extras;
};

struct OpenedPack {
  // Everything, in order. An error's message says whether it refuses the pack or drops an entry.
  std::vector<Problem> AllProblems() const;

  // Null if a packed file did not open.
  std::unique_ptr<PackSource> source;
  Manifest manifest;
  bool is_refused = false;
  // Those that belong to no one entry.
  Problems problems;
  // These two are in the manifest's order.
  std::vector<OpenedModel> models;
  std::vector<OpenedSurface> surfaces;
  // How many of a packed file's materials have a record for only one form of the client.
  int one_form_materials = 0;
  // A folder's, by path.
  std::map<std::string, PictureFacts> pictures;
};

// `path` is a manifest's or a packed file's. What is wrong with the pack is in the result, so this fails only
// if `progress` does.
absl::StatusOr<OpenedPack> OpenPack(const InputTree& inputs, const std::string& path, int threads,
                                    const ProgressCallback& progress);

}  // namespace kiln::art
