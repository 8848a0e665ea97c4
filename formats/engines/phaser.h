#pragma once

#include <string>

#include "formats/trees.h"
#include "render/atlas/packed_atlas.h"

namespace kiln {

// Writes what Phaser's own loaders need beside atlas.json: the animations, whose frames are those of the
// texture `key`, and forms of the atlas for Phaser's lights and for layers that are drawn without depth.
absl::Status WritePhaserFiles(const PackedAtlas& atlas, const std::string& key, OutputTree& outputs);

}  // namespace kiln
