#pragma once

#include <map>
#include <string>

#include "jobs/terrain/sim/landform.h"

namespace kiln::terrain {

// All that a world is built from.
struct Brief {
  // Returns a window of a mask, from 0 to 1, or an empty field if there is no such mask.
  Field MaskOn(const MaskFile& file, const Window& window) const;

  World world;
  Landform landform;
  // For a file that is enlarged with detail, how many of its cells span the map. Otherwise it is 0.
  int file_side = 0;
  // The pictures of the masks, by their paths in the manifest.
  std::map<std::string, Field> masks;
};

// Why a feature cannot hold.
struct Fault {
  std::string pointer;
  std::string message;
};

}  // namespace kiln::terrain
