#include "formats/atlas/frame.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>

#include "formats/atlas/file.h"
#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/painted/raster.h"

namespace kiln::atlas {
namespace {

constexpr glm::dvec2 kCentre(0.5);

// A scaled variant may have fractions here. Aseprite's "Trim by Grid" may start left of the canvas.
glm::dvec2 ReadSourcePair(const JsonNode& node, const char* first, const char* second, glm::dvec2 fallback) {
  if (!node) return fallback;
  return {node[first].Required().Number(0, -limits::kPictureSide, limits::kPictureSide),
          node[second].Required().Number(0, -limits::kPictureSide, limits::kPictureSide)};
}

// Aseprite's "Inner Padding" is a part of `frame`, and no part of `spriteSourceSize`.
Rect WithoutPadding(const Rect& area, glm::ivec2 content) {
  const int extra = area.width - content.x;
  if (extra <= 0 || extra % 2 != 0 || area.height - content.y != extra || std::min(content.x, content.y) < 1)
    return area;
  return {area.x + extra / 2, area.y + extra / 2, content.x, content.y};
}

std::vector<glm::vec2> ReadTriangles(const JsonNode& node) {
  const JsonNode list = node["triangles"];
  if (list.Count() > limits::kAtlasFrameTriangles) {
    list.Error("too-large", fmt::format("a frame may have {} triangles; raise the tracer's tolerance",
                                        limits::kAtlasFrameTriangles));
    return {};
  }
  std::vector<glm::vec2> corners;
  for (const JsonNode& triangle : list.Elements()) {
    const JsonNode vertices = node["verticesUV"].Required();
    for (size_t i = 0; i < 3; ++i) {
      const std::optional<int> index = triangle.At(i).Required().IndexInto(vertices);
      corners.emplace_back(index ? ReadVector(vertices.At(*index), glm::dvec2(0)) : glm::dvec2(0));
    }
  }
  return corners;
}

// Marks the pixels of `part` of the page that are the frame's. A polygon's box also holds its neighbours'.
Grid<uint8_t> MaskOf(const PackedFrame& frame, const Rect& part) {
  Grid<uint8_t> mask(part.width, part.height, frame.triangles.empty() ? 1 : 0);
  painted::Piece outline;
  for (const glm::vec2 corner : frame.triangles) {
    outline.triangles.push_back(outline.positions.size());
    outline.positions.emplace_back(corner - glm::vec2(part.x, part.y), 0);
  }
  outline.uvs.resize(outline.positions.size());
  painted::Rasterize(
      outline, {part.width, part.height}, [](const glm::vec3& position) { return glm::dvec3(position); },
      [&](const painted::Fragment& fragment) { mask.at(fragment.x, fragment.y) = 1; });
  return mask;
}

}  // namespace

PackedFrame ReadFrame(const JsonNode& node, std::string_view name, size_t page) {
  // A pivot may lie outside its frame, by up to this many frame sizes.
  constexpr double kFarthestPivot = limits::kSheetFrameSide;
  const glm::ivec2 corner = ReadPair(node["frame"].Required(), "x", "y", {0, 0});
  const glm::ivec2 packed_size = ReadPair(node["frame"], "w", "h", {0, 0});
  const JsonNode trimmed = node["spriteSourceSize"];
  const Rect area = WithoutPadding({corner.x, corner.y, packed_size.x, packed_size.y},
                                   trimmed["w"] ? ReadSourcePair(trimmed, "w", "h", {}) : glm::dvec2(0));
  const glm::ivec2 size(area.width, area.height);
  PackedFrame frame{
      .name = std::string(name),
      .place = node.place(),
      .page = page,
      .area = area,
      .is_rotated = node["rotated"].Bool(false),
      .triangles = ReadTriangles(node),
      .offset = glm::floor(ReadSourcePair(trimmed, "x", "y", {0, 0})),
      .source_size = glm::max(glm::ceil(ReadSourcePair(node["sourceSize"], "w", "h", size)), 1.0),
      .seconds = node["duration"].Number(0, 1, 65535) / 1000};
  if (const JsonNode pivot = node["pivot"] ? node["pivot"] : node["anchor"]) {
    frame.pivot = {pivot["x"].Number(0.5, -kFarthestPivot, kFarthestPivot),
                   pivot["y"].Number(0.5, -kFarthestPivot, kFarthestPivot)};
  }
  // Aseprite's "Trim by Grid" keeps whole cells, which may reach past the canvas.
  const bool may_overhang = frame.seconds > 0 || IsCroppedInPlace(frame);
  if (!may_overhang && (glm::min(frame.offset, 0) != glm::ivec2(0) ||
                        glm::max(frame.offset + size, frame.source_size) != frame.source_size))
    node.Error("wrong-size", "the frame does not fit within its sourceSize; export it again");
  return frame;
}

bool IsCroppedInPlace(const PackedFrame& frame) {
  return frame.offset != glm::ivec2(0) &&
         frame.source_size == glm::ivec2(frame.area.width, frame.area.height);
}

AnimationFrame AnimationFrameOf(std::span<const PackedFrame> frames, int index, bool is_timed) {
  const PackedFrame& frame = frames[index];
  return {.picture = index,
          .size = frame.source_size,
          .seconds = is_timed && frame.seconds == 0 ? 0.1 : frame.seconds};
}

void AlignByPivots(std::span<const PackedFrame> frames, Animation& animation) {
  bool is_cropped = false;
  bool has_pivots = false;
  for (const AnimationFrame& each : animation.frames) {
    if (each.picture == AnimationFrame::kBlank) continue;
    const PackedFrame& frame = frames[each.picture];
    is_cropped = is_cropped || IsCroppedInPlace(frame);
    // TexturePacker gives every frame a pivot at its centre, unless someone has moved it.
    has_pivots = has_pivots || frame.pivot.value_or(kCentre) != kCentre;
  }
  // A slice's pivot holds, unless the frames have their own.
  if (animation.has_anchor && !has_pivots) return;
  animation.has_anchor = has_pivots;
  for (AnimationFrame& each : animation.frames) {
    const PackedFrame* frame = each.picture == AnimationFrame::kBlank ? nullptr : &frames[each.picture];
    const glm::dvec2 pivot = frame != nullptr ? frame->pivot.value_or(kCentre) : kCentre;
    // A pivot is written with six digits, and so may fall just short of its pixel.
    each.origin = glm::floor(pivot * glm::dvec2(each.size) + 1e-2);
    if (frame != nullptr && is_cropped && !has_pivots) each.origin = -frame->offset;
  }
}

std::optional<Image> CutOut(const PackedFrame& frame, const Image& page, Problems& problems) {
  const Rect& area = frame.area;
  const Rect lying = frame.is_rotated ? Rect{area.x, area.y, area.height, area.width} : area;
  if (lying.right() > page.width || lying.bottom() > page.height) {
    problems.Error("wrong-size", frame.place,
                   fmt::format("the frame reaches past the edge of its {}x{} picture; export both again",
                               page.width, page.height));
    return std::nullopt;
  }
  const Grid<uint8_t> mask = MaskOf(frame, lying);
  const glm::ivec2 offset = IsCroppedInPlace(frame) ? glm::ivec2(0) : frame.offset;
  Image picture(frame.source_size.x, frame.source_size.y);
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const glm::ivec2 from = frame.is_rotated ? glm::ivec2(area.height - 1 - y, x) : glm::ivec2(x, y);
      if (mask.at(from.x, from.y) != 0 && picture.Contains(offset.x + x, offset.y + y))
        picture.at(offset.x + x, offset.y + y) = page.at(area.x + from.x, area.y + from.y);
    }
  }
  return picture;
}

}  // namespace kiln::atlas
