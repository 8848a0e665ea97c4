// Opens a pack as Dereth does, and says what it would refuse, what it would drop, and what could be better.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/progress.h"
#include "formats/artpack/advice.h"

namespace kiln::art {

struct OpenedModel {
  // What could be read of each of the entry's levels.
  std::vector<LevelFacts> levels;
  // The problems of the entry. An error among them makes the client drop it.
  Problems problems;
};

struct OpenedSurface {
  // An error among these makes the client drop the entry.
  Problems problems;
  // The problems of its detail, grit, metal map or clear map, without which the client still draws it.
  Problems extras;
};

struct OpenedPack {
  // Returns every problem, in order. An error's message says whether it refuses the pack or drops an entry.
  std::vector<Problem> AllProblems() const;

  // This is null if a packed file did not open.
  std::unique_ptr<PackSource> source;
  Manifest manifest;
  bool is_refused = false;
  // The problems that belong to no one entry.
  Problems problems;
  // These two are in the manifest's order.
  std::vector<OpenedModel> models;
  std::vector<OpenedSurface> surfaces;
  // How many of a packed file's materials have a record for only one form of the client.
  int one_form_materials = 0;
  // The pictures of a pack that is a folder, by path.
  std::map<std::string, PictureFacts> pictures;
};

// `path` is a manifest or packed file. The pack's faults go in the result, so only `progress` can fail this.
absl::StatusOr<OpenedPack> OpenPack(const InputTree& inputs, const std::string& path, int threads,
                                    const ProgressCallback& progress);

}  // namespace kiln::art
