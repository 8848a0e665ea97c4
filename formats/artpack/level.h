// One level of detail, as Dereth reads its glTF.
#pragma once

#include <string>
#include <vector>

#include "formats/artpack/recipe.h"
#include "formats/artpack/source.h"
#include "render/geometry/surface.h"

namespace kiln::art {

struct PictureUse {
  Recipe recipe;
  Place named_at;
  bool is_normal = false;
};

struct LevelFacts {
  // The glTF, and then its buffers, from the pack's folder.
  std::vector<std::string> files;
  // In the order in which the client comes upon them. They have not been looked for.
  std::vector<PictureUse> pictures;
  // If not, the glTF could not be opened.
  bool lists_all_files = false;
  size_t triangles = 0;
  // In glTF's axes.
  Box bounds;
};

// If `problems` has an error afterwards, the client would not read it.
LevelFacts ReadLevel(const PackSource& source, const Level& level, Problems& problems);

}  // namespace kiln::art
