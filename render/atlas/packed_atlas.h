// Sprites and sheets whose frames share pages. docs/atlas.md describes its files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "render/atlas/cutout.h"
#include "render/bake/clip_timing.h"

namespace kiln {

// A named frame. Several may share a cutout.
struct PackedFrame {
  std::string name;
  int cutout = 0;
  // Where the cutout lies in the untrimmed frame, that frame's size, and its anchor.
  glm::ivec2 offset{0};
  glm::ivec2 source_size{0};
  glm::ivec2 anchor{0};
};

// Indices into PackedAtlas::frames, by facing or variant, and then by step.
using FrameTable = std::vector<std::vector<int>>;

// A still sprite has one clip, with no name and one step.
struct PackedClip : ClipTiming {
  FrameTable frames;
  // It is empty unless the sprite has a shadow on the ground.
  FrameTable shadows;
  // Each step's sockets and hit boxes.
  std::vector<SpriteFacts> steps;
};

// A body, a layer, a skin or a bare twin. Its name is its folder's path, such as "hero/layers/helmet".
struct PackedSprite {
  const SpriteFacts& facts() const { return clips.front().steps.front(); }
  // Returns the name of a facing, such as "south", or the number of a variant.
  std::string ViewName(int view) const;
  // Returns a name that is unique in the atlas, such as "hero/walk/south" or "barrel/south".
  std::string AnimationName(const PackedClip& clip, int view) const;

  std::string name;
  std::vector<PackedClip> clips;
  // Where `kiln scene` finds it among the sprites. A bare twin has its body's folder.
  std::string folder;
  bool is_twin = false;
};

struct PackedSheet {
  ClipTiming timing() const { return {.loops = options.loop, .step_seconds = 1 / options.fps}; }
  // Returns a row's facing, or else its number if there are several, or else "".
  std::string RowName(int row) const;
  // Returns the sheet's name, with the row's if that has one.
  std::string AnimationName(int row) const;

  std::string name;
  SheetOptions options;
  // By row, and then by frame.
  FrameTable frames;
};

class PackedAtlas {
 public:
  struct Place {
    int page = 0;
    Rect area;
  };

  // Returns the frame's index. A cutout that equals an earlier one is kept once. `digest` tells them apart.
  int AddFrame(std::string name, Cutout cutout, const std::string& digest, glm::ivec2 source_size,
               glm::ivec2 anchor);
  // Places the cutouts, each of which must fit in a page with its padding. Call it after the last AddFrame.
  void Pack(int max_side, int padding);

  const AtlasMaps& MapsOf(const PackedFrame& frame) const { return cutouts_[frame.cutout]; }
  const Place& PlaceOf(const PackedFrame& frame) const { return places_[frame.cutout]; }
  // Returns one map of a frame as it was before trimming.
  Image Untrimmed(const PackedFrame& frame, AtlasMap map) const;

  const std::vector<glm::ivec2>& pages() const { return pages_; }
  int padding() const { return padding_; }
  size_t cutout_count() const { return cutouts_.size(); }
  int64_t texels() const { return texels_; }
  // Returns the share of the pages that the cutouts and their padding fill.
  double Fill() const;
  // A page lacks a map that would be all black. Every page has a cut picture if any needs one.
  bool HasMap(int page, AtlasMap map) const;
  Image DrawPage(int page, AtlasMap map) const;

  std::vector<PackedFrame> frames;
  std::vector<PackedSprite> sprites;
  std::vector<PackedSheet> sheets;

 private:
  std::vector<AtlasMaps> cutouts_;
  std::map<std::string, int> by_digest_;
  int64_t texels_ = 0;
  std::vector<Place> places_;
  std::vector<glm::ivec2> pages_;
  // For each page, a bit for each map that it has.
  std::vector<uint32_t> page_maps_;
  int padding_ = 0;
};

}  // namespace kiln
