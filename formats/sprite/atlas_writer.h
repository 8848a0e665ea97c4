#pragma once

#include <string>
#include <vector>

#include "formats/trees.h"
#include "render/bake/atlas.h"

namespace kiln {

// A run of an atlas's frames that an engine plays, or picks from.
struct AtlasTag {
  std::string name;
  std::vector<AtlasFrame> frames;
  double frame_seconds = 0.1;
  bool loops = true;
};

// Writes the four pictures into `folder`, with Aseprite-style JSON. Returns OutOfRange if they are too large.
absl::Status WriteAtlas(const std::vector<AtlasTag>& tags, const std::string& name, const std::string& folder,
                        OutputTree& outputs);

}  // namespace kiln
