// An atlas's sprites and sheets, under the names that they and their animations have in Godot.
#pragma once

#include <string>
#include <vector>

#include "render/atlas/packed_atlas.h"

namespace kiln {

struct GodotAnimation {
  // It leaves out the item's name, so that a body and its layers play the same one: "walk/south".
  std::string name;
  ClipTiming timing;
  // Indices into PackedAtlas::frames.
  std::vector<int> frames;
  bool has_normals = false;
};

// A sprite or a sheet. It points into its atlas.
struct GodotItem {
  std::string name;
  // The path of each of its files below that file's folder, without an extension.
  std::string file;
  // Exactly one of these is set.
  const SpriteFacts* sprite = nullptr;
  const SheetOptions* sheet = nullptr;
  std::vector<GodotAnimation> animations;
  // The one that its scenes start with.
  std::string first_animation;
};

// Returns the sprites, and then the sheets.
std::vector<GodotItem> GodotItemsOf(const PackedAtlas& atlas);

}  // namespace kiln
