// Makes and reads a packed file's records of pictures, which match what Dereth makes on opening a folder.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "formats/artpack/recipe.h"
#include "image/image.h"

namespace kiln::art {

// Returns the size of a record's first picture. `source` is the size of the recipe's leading picture, or 0 if
// it has none, and `ground_side` is the side of the pack's ground pictures.
glm::ivec2 MadeSize(const Recipe& recipe, glm::ivec2 source, int ground_side);

// Returns the length of the record that MakeRecord would make. `size` comes from MadeSize.
uint64_t RecordBytes(const Recipe& recipe, glm::ivec2 size);

// `sources` are indexed by SurfaceMap, and empty where the recipe has no path. Only `on_progress` can fail.
absl::StatusOr<std::string> MakeRecord(const Recipe& recipe, std::array<Image, kSurfaceMaps> sources,
                                       glm::ivec2 size, const ProgressCallback& on_progress);

struct StoredPicture {
  glm::ivec2 size;
  uint32_t codec;
  // The bytes of the largest mipmap level, which point into the record.
  std::string_view largest_level;
};

// Returns a record's pictures, or none unless every level has the length that its size and codec need.
std::vector<StoredPicture> SplitPictures(std::string_view record);

// Decodes the largest level of a record's first picture.
absl::StatusOr<Image> DecodeFirstPicture(std::string_view record);

}  // namespace kiln::art
