// Warns of art that the game's client would draw, but not as its maker meant.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "formats/artpack/level.h"

namespace kiln::art {

// The measurements of a PNG that the checks need, so that its pixels can be freed.
struct PictureFacts {
  static PictureFacts Of(const Image& picture);

  // Why the picture does not decode, in words that complete "the picture ...". It is "" if it does.
  std::string fault;
  glm::ivec2 size{0};
  bool tiles = true;
  bool holds_normals = true;
  // For each column and each row, the share of its texels that are covered both there and in the one before.
  std::vector<float> joins_across;
  std::vector<float> joins_down;
};

void AdviseOnSurfaceMap(const SurfaceEntry& surface, int map, const PictureFacts& picture,
                        Problems& problems);
// Checks one picture of a level, whose geometry lies within `bounds`.
void AdviseOnModelPicture(const Level& level, const Box& bounds, const PictureUse& use,
                          const PictureFacts& picture, Problems& problems);
// Compares a model's levels of detail. Each of them must have been read without an error.
void AdviseOnLevels(const ModelEntry& model, const std::vector<LevelFacts>& levels, Problems& problems);

}  // namespace kiln::art
