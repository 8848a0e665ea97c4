// What the client would draw, but not as its maker meant.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "formats/artpack/level.h"

namespace kiln::art {

// All that is kept of a PNG once it has been opened.
struct PictureFacts {
  static PictureFacts Of(const Image& picture);

  // If not empty, it does not open, and this completes "the picture ...".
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
// `bounds` are the level's.
void AdviseOnModelPicture(const Level& level, const Box& bounds, const PictureUse& use,
                          const PictureFacts& picture, Problems& problems);
// `levels` are the model's, each of which reads.
void AdviseOnLevels(const ModelEntry& model, const std::vector<LevelFacts>& levels, Problems& problems);

}  // namespace kiln::art
