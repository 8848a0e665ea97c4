// Lists the files that `kiln check` will read, on the submitter's machine, and no others.
#pragma once

#include <map>
#include <set>
#include <string>

#include "jobs/kit/input_list.h"
#include "jobs/kit/validator.h"

namespace kiln::check {

class Lister {
 public:
  // Adds a file or a folder that the user named.
  void Add(const std::string& path, InputList& inputs);

  // By World.json, the heightmaps that were found by paths that a job cannot follow.
  const std::map<Path, Path>& sources() const { return sources_; }

 private:
  // For a file that has been added.
  void Follow(const Path& file, InputList& inputs);
  // With `only_bakes`, it adds just what tells which sprites the batch provides.
  void FollowBatch(const Candidate& batch, bool only_bakes, InputList& inputs);
  void AddNeighbours(const Candidate& named, InputList& inputs);

  std::set<Path> followed_;
  std::map<Path, Path> sources_;
};

}  // namespace kiln::check
