#pragma once

#include "formats/engines/godot_text.h"
#include "formats/trees.h"
#include "render/atlas/packed_atlas.h"

namespace kiln {

// Writes the pages' import settings, and a folder of resources, scenes and scripts for that version of Godot.
// Every path within them is relative, so the atlas may lie anywhere in a project. docs/godot.md lists them.
absl::Status WriteGodotFiles(const PackedAtlas& atlas, GodotVersion version, OutputTree& outputs);

}  // namespace kiln
