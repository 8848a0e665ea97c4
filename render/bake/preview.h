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

// A clip in motion, in all its facings. Each step's picture has the same size. The steps must outlive it.
class ClipPreview {
 public:
  explicit ClipPreview(std::span<const SetMember> steps);

  Image Draw(int step) const;

 private:
  std::span<const SetMember> steps_;
  int thinning_ = 1;
  Rect window_;
};

// One lit picture at the sprite's own scale, for a contact sheet.
Image DrawThumbnail(const Sprite& sprite);

}  // namespace kiln
