// Pictures of sprites for people. Large sprites are shown at a fraction of their size.
#pragma once

#include <span>
#include <string>

#include "render/bake/sprite_set.h"

namespace kiln {

// Draws a sprite's frames lit on their tile, its bare twin, its maps, and a patch of it if it is ground.
Image DrawPreview(const SetMember& member);

struct BakedClip {
  std::string name;
  std::span<const SetMember> steps;
};

// Draws the first step in every facing, and then each clip's steps in one facing.
Image DrawClipsPreview(std::span<const BakedClip> clips);

// Draws a clip's steps in all their facings, as pictures of one size. The steps must outlive it.
class ClipPreview {
 public:
  explicit ClipPreview(std::span<const SetMember> steps);

  Image Draw(int step) const;

 private:
  std::span<const SetMember> steps_;
  int decimation_;
  Rect window_;
};

struct NamedSprite {
  std::string name;
  Sprite sprite;
};

// Draws each outfit in all its facings, and then each of the others facing the viewer.
Image DrawOutfits(std::span<const NamedSprite> outfits, std::span<const NamedSprite> others);

// Draws one lit picture at the sprite's own scale, for a contact sheet.
Image DrawThumbnail(const Sprite& sprite);

}  // namespace kiln
