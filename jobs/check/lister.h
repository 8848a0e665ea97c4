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

  // Returns each World.json whose heightmap was found by a path that a job cannot follow, with that
  // heightmap.
  const std::map<Path, Path>& sources() const { return sources_; }

 private:
  // Adds the files that an added file names, and so on from those.
  void Follow(const Path& file, InputList& inputs);
  // With `only_bakes`, it adds just what tells which sprites the batch provides.
  void FollowBatch(const Candidate& batch, bool only_bakes, InputList& inputs);
  void AddNeighbours(const Candidate& named, InputList& inputs);

  std::set<Path> followed_;
  std::map<Path, Path> sources_;
};

}  // namespace kiln::check
