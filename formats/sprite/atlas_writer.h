#pragma once

#include <string>
#include <vector>

#include "formats/document/json_writer.h"
#include "formats/trees.h"
#include "render/bake/atlas.h"
#include "render/bake/clip_timing.h"

namespace kiln {

// A run of an atlas's frames that an engine plays, or picks from.
struct AtlasTag : ClipTiming {
  // Returns how long a frame shows. Durations are rounded as a running total, so that the clip keeps its
  // length.
  int64_t MillisecondsOf(size_t step) const;

  std::vector<AtlasFrame> frames;
};

// These write a rectangle and a size as Aseprite and TexturePacker do.
JsonValue RectJson(const Rect& rect);
JsonValue SizeJson(glm::ivec2 size);

// Writes the four pictures into `folder`, with Aseprite-style JSON. Returns OutOfRange if they are too large.
absl::Status WriteAtlas(const std::vector<AtlasTag>& tags, const std::string& name, const std::string& folder,
                        OutputTree& outputs);

inline constexpr int kMostAsepriteFrames = 65'535;

// Returns a file for Aseprite with the frames as they are lit, a tag for each run, and the anchor as a pivot.
// With no `palette`, it gets the first frame's colours. There may be at most kMostAsepriteFrames.
std::string AsepriteFileOf(const std::vector<AtlasTag>& tags, std::vector<Rgba> palette);

}  // namespace kiln
