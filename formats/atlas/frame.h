// One frame of an atlas: where it lies on its page, and how it was trimmed, padded and turned.
#pragma once

#include <span>

#include "formats/atlas/animation.h"
#include "formats/document/json.h"
#include "image/image.h"

namespace kiln::atlas {

struct PackedFrame {
  std::string name;
  Place place;
  size_t page = 0;
  // Where it lies on the page, without padding. The size is the upright one, and a rotated frame lies a
  // quarter turn clockwise.
  Rect area;
  bool is_rotated = false;
  // If it was packed as a polygon, three corners on the page for each triangle.
  std::vector<glm::vec2> triangles;
  // The position of the area within the untrimmed frame.
  glm::ivec2 offset{0};
  glm::ivec2 source_size{1};
  // The pivot is a fraction of the source size.
  std::optional<glm::dvec2> pivot;
  // How long it lasts, or 0 if the atlas has no times.
  double seconds = 0;
};

PackedFrame ReadFrame(const JsonNode& node, std::string_view name, size_t page);

// Returns whether it was cut from a larger picture, of which the atlas keeps the offset but not the size.
// TexturePacker's "Crop, keep position" and Aseprite's "Sprite Grid" do that.
bool IsCroppedInPlace(const PackedFrame& frame);

// Returns a frame showing `frames[index]`. If the atlas `is_timed`, a frame with no time lasts 0.1 seconds.
AnimationFrame AnimationFrameOf(std::span<const PackedFrame> frames, int index, bool is_timed);

// Places an animation's frames by their pivots, given that each `picture` is an index into `frames`.
void AlignByPivots(std::span<const PackedFrame> frames, Animation& animation);

// Returns the frame upright and untrimmed, or nothing after an error.
std::optional<Image> CutOut(const PackedFrame& frame, const Image& page, Problems& problems);

}  // namespace kiln::atlas
