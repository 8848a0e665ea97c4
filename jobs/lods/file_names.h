#pragma once

#include <string>

#include "jobs/kit/pack_levels.h"
#include "kiln/v1/lods.pb.h"

namespace kiln::lods {

// The names of a job's files.
struct FileNames {
  explicit FileNames(const v1::LodsJob& job) : stem(art::LevelStem(job.name(), job.model())) {}

  // Returns the name of a level's file or picture, without its extension.
  std::string Of(const std::string& part) const { return stem + "_" + part; }
  // These two are for people. `kiln check` lets a pack hold a README that its manifest does not name.
  std::string entry() const { return "README_" + stem + ".toml"; }
  std::string preview() const { return "README_" + stem + ".png"; }

  std::string stem;
};

}  // namespace kiln::lods
