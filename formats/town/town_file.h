// Reads town.json, which docs/town-file.md describes.
#pragma once

#include "formats/town/values.h"

namespace kiln::town {

struct TownFile {
  // The town's pictures are left for the caller to load.
  painted::Town town;
  // For each of the town's pictures, structures, magnets and waypoints, these say where the file gives it.
  std::vector<PictureName> pictures;
  std::vector<Place> structures;
  std::vector<Place> magnets;
  std::vector<Place> waypoints;
};

// Returns nothing if the file is not JSON. After any other error, the result is good only for its pictures.
std::optional<TownFile> ReadTownFile(std::string_view bytes, const std::string& path, Problems& problems);

}  // namespace kiln::town
