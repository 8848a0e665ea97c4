// The records of pictures in a packed file, made as Dereth makes them on opening a folder.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "formats/artpack/recipe.h"
#include "image/image.h"

namespace kiln::art {

// The size of a record's first picture, given that of the recipe's leading one (0 if it has none) and the
// side of the pack's ground.
glm::ivec2 MadeSize(const Recipe& recipe, glm::ivec2 source, int ground_side);

// `size` is as MadeSize gives it.
uint64_t RecordBytes(const Recipe& recipe, glm::ivec2 size);

// `sources` are by SurfaceMap, and empty where the recipe has no path. The only error is `on_progress`'s.
absl::StatusOr<std::string> MakeRecord(const Recipe& recipe, std::array<Image, kSurfaceMaps> sources,
                                       glm::ivec2 size, const ProgressCallback& on_progress);

struct StoredPicture {
  glm::ivec2 size;
  uint32_t codec;
  // Within the record.
  std::string_view largest_level;
};

// None unless every level has the length that its size and codec need.
std::vector<StoredPicture> SplitPictures(std::string_view record);

// The largest level of a record's first picture.
absl::StatusOr<Image> DecodeFirstPicture(std::string_view record);

}  // namespace kiln::art
