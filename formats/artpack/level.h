// Reads one level of detail as Dereth, the game's client, reads its glTF.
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
  // The paths of the glTF and then of its buffers, from the pack's folder.
  std::vector<std::string> files;
  // The pictures that it names, in the order in which the client meets them. They may not exist.
  std::vector<PictureUse> pictures;
  // False if the glTF could not be opened, so that it may name other files too.
  bool lists_all_files = false;
  size_t triangles = 0;
  // The bounds of its geometry, in glTF's axes.
  Box bounds;
};

// If `problems` has an error afterwards, the client would not read the level.
LevelFacts ReadLevel(const PackSource& source, const Level& level, Problems& problems);

}  // namespace kiln::art
