// Finds and names what goes into an atlas.
#pragma once

#include <string>
#include <vector>

#include "formats/trees.h"
#include "kiln/v1/atlas.pb.h"

namespace kiln::atlas {

struct Source {
  // A sprite's folder or a sheet's JSON.
  std::string path;
  bool is_sheet = false;
  // Its name in the atlas.
  std::string name;
  // A sprite's folder, from the one that the job named.
  std::string folder;
};

// Returns the sprites and sheets at or below the job's paths, each once, in the order of their names.
std::vector<Source> ListSources(const v1::AtlasJob& job, const InputTree& inputs, Problems& problems);

}  // namespace kiln::atlas
