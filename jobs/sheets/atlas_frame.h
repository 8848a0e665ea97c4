// One frame of an atlas: where it lies on its page, and how it was trimmed, padded and turned.
#pragma once

#include <span>

#include "formats/document/json.h"
#include "jobs/sheets/animation_source.h"

namespace kiln::sheets {

struct AtlasFrame {
  std::string name;
  Place place;
  size_t page = 0;
  // Without padding, and with the size that it has upright. A rotated one lies a quarter turn clockwise.
  Rect area;
  bool is_rotated = false;
  // If it was packed as a polygon, three corners on the page for each triangle.
  std::vector<glm::vec2> triangles;
  // Of the area within the untrimmed frame.
  glm::ivec2 offset{0};
  glm::ivec2 source_size{1};
  // As a share of the source size.
  std::optional<glm::dvec2> pivot;
  // 0 if the atlas has no times.
  double seconds = 0;
};

AtlasFrame ReadAtlasFrame(const JsonNode& node, std::string_view name, size_t page);

// Whether it was cut from a larger picture, of which the atlas keeps the offset but not the size.
// TexturePacker's "Crop, keep position" and Aseprite's "Sprite Grid" do that.
bool IsCroppedInPlace(const AtlasFrame& frame);

// In an atlas that `is_timed`, a frame with no time of its own lasts a tenth of a second.
AnimationFrame AnimationFrameOf(std::span<const AtlasFrame> frames, int index, bool is_timed);

// Places an animation's frames by their pivots, given that each `picture` is an index into `frames`.
void AlignByPivots(std::span<const AtlasFrame> frames, Animation& animation);

// The frame upright and untrimmed, or nothing after an error.
std::optional<Image> CutOut(const AtlasFrame& frame, const Image& page, Problems& problems);

}  // namespace kiln::sheets
