// Pictures of sprites for people. Large sprites are shown at a fraction of their size.
#pragma once

#include <span>
#include <string>

#include "render/bake/sprite_set.h"

namespace kiln {

// Each facing or variant lit on its tile, a patch of ground if it is a tile, its bare twin, and its maps.
Image DrawPreview(const SetMember& member);

struct BakedClip {
  std::string name;
  std::span<const SetMember> steps;
};

// The first step in every facing, and then each clip's steps in one.
Image DrawClipsPreview(std::span<const BakedClip> clips);

// One lit picture at the sprite's own scale, for a contact sheet.
Image DrawThumbnail(const Sprite& sprite);

}  // namespace kiln
