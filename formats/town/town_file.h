// The reader of town.json, which docs/town-file.md describes.
#pragma once

#include "formats/town/values.h"

namespace kiln::town {

struct TownFile {
  // Its pictures are left to be loaded.
  painted::Town town;
  // These have one for each of the town's.
  std::vector<PictureName> pictures;
  std::vector<Place> structures;
  std::vector<Place> magnets;
  std::vector<Place> waypoints;
};

// Nothing if it is not JSON. After any other error it is good only for finding its pictures.
std::optional<TownFile> ReadTownFile(std::string_view bytes, const std::string& path, Problems& problems);

}  // namespace kiln::town
