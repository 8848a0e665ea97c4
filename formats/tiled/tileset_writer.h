#pragma once

#include "formats/problems.h"
#include "formats/trees.h"
#include "render/atlas/packed_atlas.h"

namespace kiln::tiled {

// Writes each sprite's tilesets and their picture into the folder "tiled". It reports a sprite whose frames
// do not fit in one picture.
absl::Status WriteTilesets(const PackedAtlas& atlas, OutputTree& outputs, Problems& problems);

}  // namespace kiln::tiled
